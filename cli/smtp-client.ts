import { createTransport } from 'nodemailer-10';

/** Sends to one server over a connection that stays open until `close`. */
export function smtpClient(host: string, port: number, helo: string) {
  return createTransport({
    host,
    port,
    name: helo,
    pool: true,
    maxConnections: 1,
    maxMessages: Infinity,
    // Whoever asked for the mail decides whether to send it again.
    maxRequeues: 0,
    secure: false,
    connectionTimeout: 10_000,
    // As between mail servers (RFC 7435): encrypt to any certificate. Mailslot's own is self-signed by default.
    tls: { rejectUnauthorized: false },
  });
}

export type SmtpClient = ReturnType<typeof smtpClient>;

export const queuedId = (reply: string) => /Queued as (\w+)/.exec(reply)?.[1];
