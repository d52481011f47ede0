import { RefusalsScreen } from '@/components/refusals/refusals-screen';

export const metadata = { title: 'Refused mail' };

export default function RefusedPage() {
  return <RefusalsScreen />;
}
