import { DeliveriesScreen } from '@/components/deliveries/deliveries-screen';

export const metadata = { title: 'Deliveries' };

export default function DeliveriesPage() {
  return <DeliveriesScreen />;
}
