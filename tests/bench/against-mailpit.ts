import { sleep } from '@/tests/support';
import { watchMemory } from '@/tests/support/process-tree';
import { runLoad, type Load, type Sink } from './load';
import { median, table } from './report';
import { SETTLE_MS, startMailpit, startOurs, using, type Server } from './servers';

const ROUNDS = 5;
/** Another checkout of Mailslot to take Mailpit's place, which shows what a change has done to the speed. */
const { BENCH_AGAINST } = process.env;
const PEER = BENCH_AGAINST ? 'Other checkout' : 'Mailpit';

const startPeer = (sink: Sink): Promise<Server> =>
  BENCH_AGAINST ? startOurs(sink, {}, BENCH_AGAINST) : startMailpit(sink);

/** Both servers start empty and take the same load in turns, after one round each that is not counted. */
function inTurns(sink: Sink, load: Load) {
  return using(startOurs(sink), (ours) =>
    using(startPeer(sink), async (theirs) => {
      const servers: Server[] = [ours, theirs];
      const peaks = servers.map((server) => watchMemory(server.pids(), 1000));
      const results = servers.map(() => [] as Awaited<ReturnType<typeof runLoad>>[]);
      for (const server of servers)
        await runLoad(server.smtpPort, sink, { ...load, rate: undefined, count: Math.ceil(load.count / 2) });
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, server] of servers.entries()) {
          await sleep(SETTLE_MS);
          results[index]!.push(await runLoad(server.smtpPort, sink, load));
        }
      }
      const pair = (figure: 'perSecond' | 'p50' | 'p99') => {
        const [our, their] = results.map((rounds) => median(rounds.map((result) => result[figure]))) as [
          number,
          number,
        ];
        return [our, their, our / their];
      };
      return { pair, peaks: peaks.map((peak) => peak()) };
    }),
  );
}

async function rates(sink: Sink, title: string, loads: Record<string, Load>) {
  const row = table(title, ['Mail', 'Mailslot', PEER, 'Ratio', 'Peak MB, Mailslot', `Peak MB, ${PEER}`]);
  for (const [name, load] of Object.entries(loads)) {
    const { pair, peaks } = await inTurns(sink, load);
    row(name, ...pair('perSecond'), ...peaks);
  }
}

export const throughput = (sink: Sink) =>
  rates(sink, 'Deliveries a second', {
    Small: { count: 10_000 },
    Mixed: { mix: 'mixed', count: 5000 },
    Large: { mix: 'large', count: 40, connections: 4 },
  });

export const connections = (sink: Sink) =>
  rates(sink, 'Deliveries a second with a new connection for each small email, 200 at once', {
    Plain: { count: 5000, connections: 200, perConnection: 1 },
    STARTTLS: { count: 2000, connections: 200, perConnection: 1, tls: true },
  });

export async function latency(sink: Sink) {
  const row = table('Milliseconds from MAIL FROM to the webhook, at 50 small emails a second', [
    '',
    'Mailslot',
    PEER,
    'Ratio',
  ]);
  const { pair } = await inTurns(sink, { count: 500, connections: 5, rate: 50 });
  row('p50', ...pair('p50'));
  row('p99', ...pair('p99'));
}
