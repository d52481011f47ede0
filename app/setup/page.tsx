import { readQuery, type QueryProps } from '@/app/_auth/read-query';
import { DeadLink, EntryPage } from '@/components/team/entry-page';
import { SetupForm } from '@/components/team/setup-form';
import { isSetupLinkGood } from '@/lib/services/team/describe-link';
import { hasUsers } from '@/lib/services/team/has-users';

export const metadata = { title: 'Create the first admin' };

export default async function SetupPage(props: QueryProps) {
  const { token = '' } = await readQuery(props);
  if (await hasUsers()) return <DeadLink>Mailslot is already set up. Sign in, or ask an admin to invite you.</DeadLink>;
  if (!(await isSetupLinkGood(token))) {
    return (
      <DeadLink>It has expired, or a part of it is missing. Mailslot prints a new one each time it starts.</DeadLink>
    );
  }
  return (
    <EntryPage title="Welcome to Mailslot" description="Create the first admin. You can invite your team afterwards.">
      <SetupForm token={token} />
    </EntryPage>
  );
}
