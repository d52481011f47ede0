import { readQuery, type QueryProps } from '@/app/_auth/read-query';
import { DeadLink, EntryPage } from '@/components/team/entry-page';
import { InvitationForm } from '@/components/team/invitation-form';
import { describeInvitation } from '@/lib/services/team/describe-link';

export const metadata = { title: 'Choose a password' };

export default async function InvitePage(props: QueryProps) {
  const { token = '' } = await readQuery(props);
  const invitation = await describeInvitation(token);
  if (!invitation) {
    return <DeadLink>It has been used, has expired, or a part of it is missing. Ask an admin for a new one.</DeadLink>;
  }
  const { role, ...user } = invitation;
  return (
    <EntryPage
      title={user.isReset ? 'Choose a new password' : 'Join your team on Mailslot'}
      description={
        <>
          {!user.isReset && `You are invited as ${role === 'viewer' ? 'a' : 'an'} ${role}. `}You will sign in with{' '}
          <span className="font-medium text-ink">{user.email}</span>.
        </>
      }
    >
      <InvitationForm token={token} {...user} />
    </EntryPage>
  );
}
