import { AccountScreen } from '@/components/team/account-screen';

export const metadata = { title: 'Your account' };

export default function AccountPage() {
  return <AccountScreen />;
}
