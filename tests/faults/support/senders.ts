import { hash } from 'node:crypto';
import { openSmtp, sleep, toData, type Dns, type Smtp, type SmtpReply } from '@/tests/support';
import { domainOf, makeEmail, type Email } from './emails';
import { seededRandom } from './random';

/** What a sender knows of an email that got its 250. */
export interface Accepted extends Omit<Email, 'bytes'> {
  id: string;
  at: number;
  length: number;
  sha256: string;
}

const CONNECTIONS = 20;
const RESEND_PAUSE_MS = 200;

/** MAIL, each RCPT and DATA in one write (RFC 2920). Gives every reply. */
async function pipelineEnvelope(smtp: Smtp, { from, inboxes }: Email): Promise<SmtpReply[]> {
  const commands = [`MAIL FROM:<${from}>`, ...inboxes.map((inbox) => `RCPT TO:<${inbox}@example.com>`), 'DATA'];
  smtp.write(`${commands.join('\r\n')}\r\n`);
  const replies = [];
  while (replies.length < commands.length) replies.push(await smtp.read());
  return replies;
}

/** Mail servers that keep each email until it gets a 250: after a 4xx or a lost reply they send it again, to any port. */
export class Senders {
  readonly accepted: Accepted[] = [];
  /** Every 5xx reply. */
  readonly bounces: string[] = [];
  /** The numbers of emails that were sent whole, and got a 4xx or no reply. They may have been kept. */
  readonly inDoubt = new Set<number>();
  /** The numbers of emails that were cut off in the middle, and never sent again. */
  readonly abandoned = new Set<number>();
  deferrals = 0;
  brokenConnections = 0;
  /** How long each connection rests between two emails. */
  pauseMs = 0;
  private made = 0;
  private running: Promise<void>[] = [];
  private stopping = false;
  private readonly random;

  constructor(
    private readonly seed: string,
    private readonly ports: number[],
    private readonly dns: Dns,
  ) {
    this.random = seededRandom(`${seed} senders`);
  }

  start(): void {
    this.stopping = false;
    this.running = Array.from({ length: CONNECTIONS }, async () => {
      const line = {};
      while (!this.stopping) {
        await this.sendUntilAccepted(this.nextEmail(), this.ports, line);
        if (this.pauseMs) await sleep(this.random.between(0, this.pauseMs * 2));
      }
      hangUp(line);
    });
  }

  /** Resolves once every email that was begun has its 250. */
  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.running);
  }

  /** Gives up on the emails in hand too. */
  abort(): void {
    this.stopping = true;
    this.ports.length = 0;
  }

  /** Sends one email to one worker, beside the steady flow. */
  async probe(port: number, wanted: Parameters<typeof makeEmail>[2]): Promise<void> {
    const line = {};
    await this.sendUntilAccepted(this.nextEmail(wanted), [port], line);
    hangUp(line);
  }

  /** Sends part of an email, and then closes or resets the connection. */
  async dropInData(): Promise<void> {
    const email = this.nextEmail({ fileBytes: this.random.pick([100, 20_000, 600_000]) });
    const data = toData(email.bytes);
    const smtp = await openSmtp(this.random.pick(this.ports));
    if ((await pipelineEnvelope(smtp, email)).at(-1)?.code !== 354) return smtp.close();
    this.abandoned.add(email.number);
    // Some lack only the last byte of the final dot's line.
    const sent = this.random.chance(0.3) ? data.length - 1 : this.random.between(1, data.length - 1);
    await new Promise((resolve) => smtp.socket().write(data.subarray(0, sent), resolve));
    if (this.random.chance(0.5)) smtp.socket().end();
    else smtp.socket().resetAndDestroy();
  }

  private nextEmail(wanted?: Parameters<typeof makeEmail>[2]): Email {
    const number = this.made++;
    this.dns.records[domainOf(number)] ??= { TXT: 'v=spf1 ip4:127.0.0.0/8 -all' };
    return makeEmail(this.seed, number, wanted);
  }

  private async sendUntilAccepted(email: Email, ports: number[], line: Line): Promise<void> {
    while (this.ports.length) {
      try {
        line.smtp ??= await openSmtp(this.random.pick(ports));
        const replies = await this.transact(line.smtp, email);
        const bounces = replies.filter(({ code }) => code >= 500);
        this.bounces.push(...bounces.map(({ text }) => text));
        const id = /^250 .*Queued as (\w+)/.exec(replies.at(-1)!.text)?.[1];
        if (id) {
          const { bytes, ...facts } = email;
          this.accepted.push({ ...facts, id, at: Date.now(), length: bytes.length, sha256: hash('sha256', bytes) });
          if (this.random.chance(0.02)) hangUp(line);
          return;
        }
        this.deferrals++;
      } catch {
        this.brokenConnections++;
      }
      hangUp(line);
      await sleep(RESEND_PAUSE_MS);
    }
  }

  private async transact(smtp: Smtp, email: Email): Promise<SmtpReply[]> {
    if (smtp.greeting.code !== 220) return [smtp.greeting];
    const replies = await pipelineEnvelope(smtp, email);
    // After a deferred recipient it sends all again later, so that each email has one id.
    if (replies.some(({ code }) => code >= 400)) return replies;
    const wasInDoubt = this.inDoubt.has(email.number);
    this.inDoubt.add(email.number);
    smtp.write(toData(email.bytes));
    const reply = await smtp.read();
    if (reply.code === 250 && !wasInDoubt) this.inDoubt.delete(email.number);
    return [reply];
  }
}

/** A connection that is kept for the next email. */
interface Line {
  smtp?: Smtp;
}

function hangUp(line: Line): void {
  line.smtp?.close();
  line.smtp = undefined;
}
