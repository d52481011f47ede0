import { AdminsOnly } from '@/components/team/admins-only';
import { NewWebhookScreen } from '@/components/webhooks/form-screens';

export const metadata = { title: 'New webhook' };

export default function NewWebhookPage() {
  return (
    <AdminsOnly title={metadata.title}>
      <NewWebhookScreen />
    </AdminsOnly>
  );
}
