import { AdminsOnly } from '@/components/team/admins-only';
import { EditWebhookScreen } from '@/components/webhooks/form-screens';

export const metadata = { title: 'Edit webhook' };

export default async function EditWebhookPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  return (
    <AdminsOnly title={metadata.title}>
      <EditWebhookScreen key={id} id={id} />
    </AdminsOnly>
  );
}
