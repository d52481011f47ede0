import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { printable } from '@/cli/printable';
import { say, UsageError } from '@/cli/setup/run.js';
import { stopRequest } from '@/cli/stop-request';
import { newSecret } from '@/lib/webhook/signature';
import { verifySignature, WebhookVerificationError } from '@/lib/webhook/verify';
import { clock, describe } from './describe';

interface Options {
  port?: number;
  secret?: string;
  format?: string;
  status: number;
  json?: boolean;
}

const USUAL_PORT = 4000;
/** Well above a 40 MB email in the wordiest format. */
const MAX_BODY_MB = 400;

function refuse(status: number, reason: string): [number, string] {
  say(printable(`${clock()} Refused a request with ${status}. ${reason}`));
  return [status, reason];
}

async function receive(
  request: http.IncomingMessage,
  secret: string,
  { status, json }: Options,
): Promise<[number, string]> {
  const { method, headers } = request;
  if (method !== 'POST') return [405, 'This is "mailslot listen". It takes webhooks by POST.'];
  if (!headers['content-length']) return refuse(411, 'It has no Content-Length.');
  if (Number(headers['content-length']) > MAX_BODY_MB * 2 ** 20) return refuse(413, `It is over ${MAX_BODY_MB} MB.`);
  try {
    const body = await buffer(request);
    await verifySignature(body, headers, secret);
    console.log(await describe(headers, body, status, json));
    return [status, 'Verified.'];
  } catch (error) {
    return refuse(error instanceof WebhookVerificationError ? 401 : 400, (error as Error).message);
  }
}

/** Webhooks go to stdout and all else to stderr, so that `--json` can be piped. */
export async function listen(address: string | undefined, options: Options): Promise<never> {
  const { port = address ? 0 : USUAL_PORT, format } = options;
  if (format && !address)
    throw new UsageError("--format needs an address: otherwise the webhook's own settings decide.");
  const secret = options.secret?.trim() || newSecret();
  const stopped = Promise.race([stopRequest(), once(process.stdout, 'error')]);

  const server = http.createServer(async (request, response) => {
    const [status, text] = await receive(request, secret, options);
    response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause: Error) => {
    throw new Error(`Cannot listen on port ${port} (${cause.message}): choose another with --port.`, { cause });
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const route = address && (await (await import('./temporary-route')).addRoute(address, { url, secret, format }));
  say(`Listening on ${url}`);
  if (route) say(`Mail to ${route.recipient} comes here until Ctrl-C. Try: mailslot send --to ${route.example}`);
  else if (!options.secret?.trim()) say(`Give your webhook this secret, or pass its own with --secret: ${secret}`);

  await stopped;
  if (route) await route.remove();
  process.exit(0);
}
