import { redirect } from 'next/navigation';
import { readQuery, type QueryProps } from '@/app/_auth/read-query';
import { refusedAddress } from '@/app/_auth/refused-address';
import { currentViewer } from '@/app/_auth/require-viewer';
import { EntryPage } from '@/components/team/entry-page';
import { SignInForm } from '@/components/team/sign-in-form';
import { CodeBlock } from '@/components/ui/code-block';
import { explainSignInProblem, isRefusal, pathOn } from '@/lib/contracts/sign-in';
import { config } from '@/lib/infra/config';
import { hasUsers } from '@/lib/services/team/has-users';
import { otherAccountPrompt } from '@/lib/services/team/identity-provider';

export const metadata = { title: 'Sign in' };

const noUsersYet = (
  <EntryPage
    title="Nobody can sign in yet"
    description="Open the one-time link that Mailslot printed when it started: it creates the first admin. Or get a link by running this on the server:"
  >
    <CodeBlock label="Command" code={'mailslot users add --role admin \\\n  you@example.com'} />
  </EntryPage>
);

const forgotten = (
  <>
    Forgot your password? Ask an admin to reset it, or run{' '}
    <code className="whitespace-nowrap">mailslot users reset-password</code> on the server.
  </>
);

export default async function SignInPage(props: QueryProps) {
  const query = await readQuery(props);
  const { oidc, url } = config();
  // After a failure of its own, next-auth names the page as `callbackUrl`.
  const next = pathOn(url, query.next ?? query.callbackUrl);
  if (await currentViewer()) redirect(next);
  if (!(await hasUsers())) return noUsersYet;
  const wasRefused = isRefusal(query.error ?? '');
  return (
    <EntryPage title="Sign in" footer={forgotten}>
      <SignInForm
        next={next}
        problem={query.error && explainSignInProblem(query.error, await refusedAddress())}
        sso={
          oidc && {
            name: oidc.name,
            origin: url,
            startNow: query.sso === 'start',
            otherAccountPrompt: wasRefused ? otherAccountPrompt(oidc.issuer) : undefined,
          }
        }
      />
    </EntryPage>
  );
}
