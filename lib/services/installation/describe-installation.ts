import type { Installation, LastAlert } from '@/lib/contracts/overview';
import { config } from '@/lib/infra/config';
import { db } from '@/lib/infra/db';
import { decrypt } from '@/lib/infra/secrets';
import manifest from '@/package.json' with { type: 'json' };
import { isWorkerRunning } from '@/lib/services/workers/worker-presence';

export async function describeInstallation(): Promise<Installation> {
  const { url, hostname, localMode, smtp } = config();
  const [{ alertUrl, lastAlert }, route, email, workerRunning] = await Promise.all([
    db().installation.findFirstOrThrow(),
    db().route.findFirst({ select: { id: true } }),
    db().email.findFirst({ select: { id: true }, orderBy: { id: 'desc' } }),
    isWorkerRunning(),
  ]);
  return {
    version: manifest.version,
    url,
    hostname,
    localMode,
    smtpPort: smtp.port,
    maxMessageBytes: smtp.maxMessageBytes,
    workerRunning,
    hasRoutes: route !== null,
    hasEmails: email !== null,
    alertHost: alertUrl && new URL(decrypt(alertUrl)).host,
    lastAlert: lastAlert as LastAlert | null,
  };
}
