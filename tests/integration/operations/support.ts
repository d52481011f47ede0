import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { message, type Launched, type Mailslot } from '@/tests/support';

/** Too large for the database, so it goes to the store. */
export const largeMessage = (bytes = 300_000) =>
  message({ attachments: [{ fileName: 'scan.pdf', content: randomBytes(bytes) }] });

export async function rawOf(mailslot: Pick<Mailslot, 'request'>, id: string): Promise<string> {
  const response = await mailslot.request('GET', `/v1/emails/${id}/raw`);
  expect(response.status).toBe(200);
  return response.text();
}

/** Waits for a command that must succeed, and gives what it printed. */
export async function succeeds(run: Launched): Promise<string> {
  expect(await run.ended, run.output()).toBe(0);
  return run.output();
}

/** Waits for a command that must fail with no stack trace, and gives what it printed. */
export async function fails(run: Launched): Promise<string> {
  expect(await run.ended, run.output()).toBe(1);
  expect(run.output()).not.toMatch(/^\s+at /m);
  return run.output();
}

export const logLines = (output: string): any[] =>
  output.match(/^\{"level".*\}$/gm)?.map((line) => JSON.parse(line)) ?? [];

export const keyOf = async (mailslot: Mailslot, emailId: string): Promise<string> =>
  (await mailslot.sql('SELECT blob_key FROM email WHERE id = $1', [emailId]))[0].blob_key;
