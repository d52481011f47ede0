import { AdminsOnly } from '@/components/team/admins-only';
import { ApiKeysScreen } from '@/components/team/api-keys-screen';

export const metadata = { title: 'API keys' };

export default function ApiKeysPage() {
  return (
    <AdminsOnly title={metadata.title}>
      <ApiKeysScreen />
    </AdminsOnly>
  );
}
