import { Redis as Client } from 'ioredis';
import { freePort } from './free-port';
import { launch, removeFolder, temporaryFolder, type Launched } from './processes';

export type Redis = Awaited<ReturnType<typeof startRedis>>;

/** A redis-server on loopback that saves nothing. After `stop()`, `start()` brings it back empty on the same port. */
export async function startRedis(...options: string[]) {
  const port = await freePort();
  let server: Launched;
  const redis = {
    port,
    url: `redis://127.0.0.1:${port}`,
    async start() {
      const cwd = temporaryFolder();
      server = launch('redis-server', ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', ...options], { cwd });
      void server.ended.then(() => removeFolder(cwd));
      await server.printed(/Ready to accept connections/i);
    },
    async command(name: string, ...args: string[]): Promise<any> {
      const client = new Client(port, '127.0.0.1');
      return client.call(name, ...args).finally(() => client.disconnect());
    },
    stop: async (signal?: NodeJS.Signals) => void (await server.stop(signal)),
  };
  await redis.start();
  return redis;
}
