import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import type { Viewer } from '@/lib/contracts/team';
import { viewerFromCookie } from './login-cookie';

export const currentViewer = cache(async () => viewerFromCookie(await headers()));

/** For server components: the signed-in user, or a redirect to the sign-in page. */
export async function requireViewer(): Promise<Viewer> {
  return (await currentViewer()) ?? redirect('/sign-in');
}
