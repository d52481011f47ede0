import { AdminsOnly } from '@/components/team/admins-only';
import { AuditScreen } from '@/components/team/audit-screen';

export const metadata = { title: 'Audit log' };

export default function AuditPage() {
  return (
    <AdminsOnly title={metadata.title}>
      <AuditScreen />
    </AdminsOnly>
  );
}
