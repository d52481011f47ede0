import { workUnitAsyncStorage } from 'next/dist/server/app-render/work-unit-async-storage.external';
import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import { signInPath } from '@/lib/contracts/sign-in';
import type { Viewer } from '@/lib/contracts/team';
import { viewerFromCookie } from './login-cookie';

export const currentViewer = cache(async () => viewerFromCookie(await headers()));

/** Next gives a layout no public way to its URL, and a shared link to an email should survive signing in. */
function requestedPath(): string {
  const store = workUnitAsyncStorage.getStore();
  return store?.type === 'request' ? store.url.pathname + store.url.search : '/';
}

/** For server components: the signed-in user, or a redirect to the sign-in page, which leads back here. */
export async function requireViewer(): Promise<Viewer> {
  return (await currentViewer()) ?? redirect(signInPath(requestedPath()));
}
