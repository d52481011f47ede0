import { connection } from 'next/server';
import { AdminsOnly } from '@/components/team/admins-only';
import { TeamScreen } from '@/components/team/team-screen';
import { config } from '@/lib/infra/config';

export const metadata = { title: 'Team' };

export default async function TeamPage() {
  // The settings are those of the running server, not of the build.
  await connection();
  return (
    <AdminsOnly title={metadata.title}>
      <TeamScreen hasSso={Boolean(config().oidc)} />
    </AdminsOnly>
  );
}
