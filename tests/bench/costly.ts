import { openSmtp, sleep, startReceiver, toData, until } from '@/tests/support';
import * as mail from '@/tests/support/costly-mail';
import { cpuMs, watchMemory } from '@/tests/support/process-tree';
import { signedMail, signedMailRecords } from '@/tests/support/signed-mail';
import { RECIPIENT, type Sink } from './load';
import { table } from './report';
import { startOurs, using, type Ours } from './servers';

const COSTLY = 'costly@inbound.example';
const MAILGUN = 'other@many.example';
const PROBE_PAUSE_MS = 50;

interface Case {
  messages(): string[];
  to?: string[];
  /** Asked for ten times at once, for each email. */
  path?: 'content' | 'html';
}

const times = (count: number, build: (n: number) => string) => () => Array.from({ length: count }, (_, n) => build(n));

const CASES: Record<string, Case> = {
  'Near-match link, 3 times': { messages: times(3, mail.nearMatchLink), path: 'content' },
  'Marks in the body, 3 times': { messages: times(3, mail.marksInBody) },
  'Marks in the subject, 3 times': { messages: times(3, mail.marksInSubject) },
  'Cc of 60,000 to 100 recipients, `mailgun`, 4 times': {
    messages: times(4, mail.hugeCc),
    to: Array.from({ length: 100 }, (_, n) => `r${n}@many.example`),
  },
  '15 MB of text': { messages: times(1, mail.longText), path: 'content' },
  '20 MB inline image': { messages: times(1, () => mail.hugeInlineImage()), path: 'html' },
  '30 signed of 3 MB, silent DNS': { messages: times(30, (n) => mail.signed(1, 3, `d${n}.silent.example`)) },
  '8 signatures on 6 MB': { messages: times(1, () => mail.signed(8, 6, 'silent.example')) },
  '9,000 files, `mailgun`, 30 times': { messages: times(30, mail.manyFiles), to: ['files@many.example'] },
  'Slow to read, 3 times': { messages: times(3, mail.slowHeader) },
};

/** Repeats an action until the signal, and gives the longest that it took. */
async function slowest(signal: AbortSignal, action: (n: number) => Promise<unknown>): Promise<number> {
  let longest = 0;
  for (let n = 0; !signal.aborted; await sleep(PROBE_PAUSE_MS)) {
    const beganAt = performance.now();
    await action(n++);
    longest = Math.max(longest, performance.now() - beganAt);
  }
  return longest;
}

/** `data` is ready for the wire: preparing megabytes here would hold up the probes. */
async function send({ smtpPort }: Ours, to: string[], data: Buffer): Promise<string> {
  const smtp = await openSmtp(smtpPort);
  await smtp.begin('sender@example.org', to);
  smtp.write(data);
  return /Queued as (\w+)/.exec((await smtp.read().finally(smtp.close)).text)![1]!;
}

async function sendAndFetch(ours: Ours, messages: Buffer[], { to = [COSTLY], path }: Case): Promise<void> {
  const ids = await Promise.all(messages.map((data) => send(ours, to, data)));
  const waiting = `SELECT FROM intake WHERE email_id = ANY($1) UNION ALL SELECT FROM delivery WHERE email_id = ANY($1) AND status = 'pending'`;
  await until('their delivery', async () => (await sleep(200), !(await ours.sql(waiting, [ids])).length), 600);
  const download = async (id: string) =>
    (await ours.request('GET', `/v1/emails/${id}/${path}`)).body!.pipeTo(new WritableStream());
  if (path) await Promise.all(ids.flatMap((id) => Array.from({ length: 10 }, () => download(id))));
}

/** Gives the function that sends one ordinary email, which is signed, and waits for its webhook. */
async function connectReceiver(ours: Ours) {
  Object.assign(ours.dns, { silentFor: /silent\.example$/, records: { ...ours.dns.records, ...signedMailRecords } });
  const arrivals = new Map<string, () => void>();
  const receiver = await startReceiver(({ headers }) => {
    receiver.requests.length = 0;
    const id = headers['x-mlnd-inbound-email-id']!;
    arrivals.get(id)?.();
    arrivals.set(id, () => {});
    return 200;
  });
  await ours.change({ url: receiver.url });
  await ours.connect(COSTLY, { url: receiver.url });
  await ours.connect('*@many.example', { url: receiver.url, format: 'mailgun' });
  return async (n: number) => {
    const id = await ours.send(n % 2 ? RECIPIENT : MAILGUN, `X-Number: ${performance.now()}\r\n${signedMail.rsa}`);
    if (!arrivals.has(id)) await new Promise<void>((resolve) => arrivals.set(id, resolve));
  };
}

async function measure(ours: Ours, one: Case): Promise<number[]> {
  const sendOrdinary = await connectReceiver(ours);
  await Promise.all([sendOrdinary(0), sendOrdinary(1), ours.api('GET', '/v1/health')]);
  const [web, worker] = ours.pids() as [number, number];
  const messages = one.messages().map((raw) => toData(raw));
  const peaks = [worker, web].map((pid) => watchMemory([pid], 100));
  const [done, beganAt] = [new AbortController(), performance.now()];
  const [mailMs, healthMs] = await Promise.all([
    slowest(done.signal, sendOrdinary),
    slowest(done.signal, () => ours.api('GET', '/v1/health')),
    sendAndFetch(ours, messages, one).finally(() => done.abort()),
  ]);
  const [seconds, before] = [(performance.now() - beganAt) / 1000, cpuMs(worker) + cpuMs(web)];
  await sleep(1000);
  return [seconds, mailMs, healthMs, ...peaks.map((peak) => peak()), cpuMs(worker) + cpuMs(web) - before];
}

/** What costly emails do to ordinary ones, to the API and to memory. */
export async function costly(sink: Sink) {
  const row = table('While costly emails arrive. Memory includes the reader processes.', [
    ...['Emails', 'Seconds', 'Slowest ordinary email, ms', 'Slowest health check, ms'],
    ...['Worker, MB', 'Web, MB', 'CPU in the next second, ms'],
  ]);
  for (const [name, one] of Object.entries(CASES))
    row(name, ...(await using(startOurs(sink), (ours) => measure(ours, one))));
}
