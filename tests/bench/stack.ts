import pLimit from 'p-limit';
import { SETTING_NAMES } from '@/lib/infra/config/settings';
import { closeDatabase, db } from '@/lib/infra/db';
import { newId } from '@/lib/infra/ids';
import { closeQueue, consumeJobs, enqueue } from '@/lib/infra/queue';
import { acceptEmail } from '@/lib/services/intake/accept-email';
import { RECIPIENT, type Sink } from './load';
import { bodiesOf } from './mail';
import { table } from './report';
import { startOurs, using } from './servers';

const COUNT = 5000;
const AT_ONCE = 50;

/** What one step of an email costs when it is done in the library's usual way. */
export const stack = (sink: Sink) =>
  using(startOurs(sink), async (ours) => {
    // This process takes the worker's place.
    process.kill(ours.pids()[1]!, 'SIGSTOP');
    for (const name of SETTING_NAMES) process.env[name] = String(ours.settings[name] ?? '');
    const bodies = bodiesOf('small');
    const envelope = {
      mailFrom: 'ada@example.org',
      recipients: [RECIPIENT],
      clientIp: null,
      helo: null,
      blobKey: null,
    };

    const stop = new AbortController();
    const finishers = new Map<string, () => void>();
    const consuming = consumeJobs(stop.signal, (job) =>
      job.kind === 'deliver' ? finishers.get(job.webhookId)?.() : undefined,
    );

    const steps: Record<string, (bytes: Buffer, id: string) => Promise<unknown>> = {
      'Accepting, with batched SQL': (bytes) =>
        acceptEmail({ ...envelope, bytes, sizeBytes: bytes.length, fingerprint: null, reservedSeconds: 3600 }),
      'Accepting, with a Prisma transaction': (bytes, id) =>
        db().$transaction([
          db().email.createMany({ data: { ...envelope, id, receivedAt: new Date(), sizeBytes: bytes.length } }),
          db().rawMessage.createMany({ data: { emailId: id, bytes: bytes as Uint8Array<ArrayBuffer> } }),
          db().intake.createMany({ data: { emailId: id, dueAt: new Date(Date.now() + 3_600_000) } }),
        ]),
      'A BullMQ job that does nothing': (_, webhookId) =>
        new Promise<void>((resolve) => (finishers.set(webhookId, resolve), enqueue({ kind: 'deliver', webhookId }))),
    };
    const row = table(`One step for each small email, ${AT_ONCE} at once`, ['Step', 'A second']);
    for (const [name, step] of Object.entries(steps)) {
      const beganAt = performance.now();
      await pLimit(AT_ONCE).map(Array(COUNT).keys(), (n) => step(bodies[n % bodies.length]!, newId()));
      row(name, (COUNT * 1000) / (performance.now() - beganAt));
    }
    stop.abort();
    await Promise.all([consuming, closeQueue(), closeDatabase()]);
  });
