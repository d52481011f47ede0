import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from '@/cli/setup/run.js';
import { config } from '@/lib/infra/config';

const PATIENCE_MS = 30_000;

/** With node:http, since a first `fetch` would cost the supervisor many megabytes for good. */
async function isHealthy(signal: AbortSignal): Promise<boolean> {
  const { bind: host, port } = config().web;
  const request = http.get({ host, port, path: '/v1/health', agent: false, signal });
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  return response.resume().statusCode === 200;
}

/** Waits until the whole answers as healthy, which also loads the API before its first real request. */
export async function waitForHealth(): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  while (!(await isHealthy(signal).catch(() => false))) {
    if (signal.aborted) return say('Every part has started, but GET /v1/health reports a fault.');
    await sleep(50);
  }
}
