import { WebhooksScreen } from '@/components/webhooks/webhooks-screen';

export const metadata = { title: 'Webhooks' };

export default function WebhooksPage() {
  return <WebhooksScreen />;
}
