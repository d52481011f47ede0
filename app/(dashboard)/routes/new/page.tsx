import { NewRouteScreen } from '@/components/routes/route-screen';
import { AdminsOnly } from '@/components/team/admins-only';

export const metadata = { title: 'New route' };

export default function NewRoutePage() {
  return (
    <AdminsOnly title={metadata.title}>
      <NewRouteScreen />
    </AdminsOnly>
  );
}
