import { EmailsScreen } from '@/components/emails/list/emails-screen';

export const metadata = { title: 'Emails' };

export default function EmailsPage() {
  return <EmailsScreen />;
}
