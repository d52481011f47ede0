import { RoutesScreen } from '@/components/routes/routes-screen';

export const metadata = { title: 'Routes' };

export default function RoutesPage() {
  return <RoutesScreen />;
}
