import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';

/** `text` is the whole reply with its codes, its lines joined by "\n". */
export type SmtpReply = { code: number; text: string };
export type Smtp = Awaited<ReturnType<typeof openSmtp>>;

/** A message as it goes after DATA: CRLF line ends, leading dots doubled, and the final dot (RFC 5321 section 4.5.2). */
export function toData(message: string | Buffer): Buffer {
  const lines = Buffer.from(message)
    .toString('latin1')
    .replace(/\r?\n/g, '\r\n')
    .replace(/(^|\n)\./g, '$1..');
  return Buffer.from(`${lines}${lines.endsWith('\r\n') ? '' : '\r\n'}.\r\n`, 'latin1');
}

interface Options {
  /** The name to say EHLO with, or false to stop after the greeting. */
  ehlo?: string | false;
  /** Another loopback address to come from, such as 127.0.0.2. */
  localAddress?: string;
  /** Sent before the greeting, such as a PROXY header. */
  preamble?: string | Buffer;
}

/** Opens a raw SMTP dialogue on loopback, reads the greeting and, if that is a 220, says EHLO. */
export async function openSmtp(port: number, { ehlo = 'client.example.org', localAddress, preamble }: Options = {}) {
  let socket = net.connect({ port, host: '127.0.0.1', localAddress, noDelay: true });
  let unread = '';
  let wake = () => {};
  const onData = (bytes: Buffer) => ((unread += bytes.toString('latin1')), wake());
  const listen = () =>
    socket
      .on('data', onData)
      .on('close', () => wake())
      .on('error', () => {}); // 'close' follows, and fails the read.
  await once(listen(), 'connect');

  /** The next reply. Rejects if the connection closes first. */
  async function read(): Promise<SmtpReply> {
    for (;;) {
      const reply = /^(?:\d{3}-.*\r\n)*\d{3}(?: .*)?\r\n/.exec(unread)?.[0];
      if (reply) {
        unread = unread.slice(reply.length);
        return { code: parseInt(reply), text: String(Buffer.from(reply, 'latin1')).trim().replaceAll('\r\n', '\n') };
      }
      if (socket.destroyed) throw new Error('The SMTP connection closed with no reply.');
      await new Promise<void>((resolve) => (wake = resolve));
    }
  }
  const write = (bytes: string | Buffer) => void socket.write(bytes);
  const command = (line: string) => (write(`${line}\r\n`), read());

  /** MAIL, each RCPT and DATA. Gives the first refusal, or else the 354. */
  async function begin(from: string, to: string | string[]): Promise<SmtpReply> {
    const recipients = [to].flat();
    const utf8 = /[^ -~]/.test(from + recipients.join('')) ? ' SMTPUTF8' : '';
    for (const line of [`MAIL FROM:<${from}>${utf8}`, ...recipients.map((address) => `RCPT TO:<${address}>`)]) {
      const reply = await command(line);
      if (reply.code >= 400)
        return command('RSET').then(
          () => reply,
          () => reply,
        );
    }
    return command('DATA');
  }

  if (preamble) write(preamble);
  const greeting = await read();
  return {
    greeting,
    /** The reply to EHLO. */
    hello: ehlo && greeting.code === 220 ? await command(`EHLO ${ehlo}`) : undefined,
    socket: () => socket,
    read,
    write,
    command,
    begin,
    /** One whole transaction. Gives the first refusal, or else the reply to the message. */
    async send(from: string, to: string | string[], message: string | Buffer): Promise<SmtpReply> {
      const reply = await begin(from, to);
      return reply.code === 354 ? (write(toData(message)), read()) : reply;
    },
    /** Upgrades the connection, taking any certificate, and gives that certificate. EHLO is then due again. */
    async startTls(options?: tls.ConnectionOptions) {
      const reply = await command('STARTTLS');
      if (reply.code !== 220) throw new Error(`STARTTLS was refused: ${reply.text}`);
      const secure = tls.connect({ socket: socket.off('data', onData), rejectUnauthorized: false, ...options });
      socket = secure;
      await once(listen(), 'secureConnect');
      return secure.getPeerCertificate();
    },
    close: () => void socket.destroy(),
  };
}
