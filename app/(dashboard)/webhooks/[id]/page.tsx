import { WebhookScreen } from '@/components/webhooks/webhook-screen';

export const metadata = { title: 'Webhook' };

export default async function WebhookPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  return <WebhookScreen key={id} id={id} />;
}
