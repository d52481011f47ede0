import { WelcomeScreen } from '@/components/first-run/welcome-screen';
import { AdminsOnly } from '@/components/team/admins-only';

export const metadata = { title: 'Get started' };

export default function WelcomePage() {
  return (
    <AdminsOnly title={metadata.title}>
      <WelcomeScreen />
    </AdminsOnly>
  );
}
