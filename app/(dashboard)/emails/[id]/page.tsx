import { EmailScreen } from '@/components/emails/email-screen';

export const metadata = { title: 'Email' };

export default async function EmailPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  return <EmailScreen key={id} id={id} />;
}
