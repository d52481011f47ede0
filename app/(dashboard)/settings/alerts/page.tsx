import { AlertsScreen } from '@/components/alerts/alerts-screen';
import { AdminsOnly } from '@/components/team/admins-only';

export const metadata = { title: 'Alerts' };

export default function AlertsPage() {
  return (
    <AdminsOnly title={metadata.title}>
      <AlertsScreen />
    </AdminsOnly>
  );
}
