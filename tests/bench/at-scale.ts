import { sleep, until } from '@/tests/support';
import { runLoad, type Load, type Sink } from './load';
import { senderOf, wordOfRank } from './mail';
import { multiply } from './multiply';
import { median, percentile, table } from './report';
import { memoryOf, SETTLE_MS, startOurs, using, type Ours } from './servers';

const [FEW, MANY] = [10_000, 1_000_000];

/** The calls behind each screen. `n` varies them, so that no answer comes from a cache of the one before. */
function screens({ webhook, route }: Ours, ids: string[]): Record<string, (n: number) => string[]> {
  const search = (q: string) => [`/emails?q=${encodeURIComponent(q)}`];
  return {
    List: (n) => [`/emails?cursor=${ids[n]}`],
    'Filter by status': (n) => [`/emails?status=${['delivered', 'failed', 'pending', 'stored', 'unrouted'][n % 5]}`],
    'Filter by route': () => [`/emails?routeId=${route.id}`],
    'Search, common word': (n) => search(wordOfRank(2 + n)),
    'Search, rare word': (n) => search(wordOfRank(20_000 + n * 151)),
    'Search, two words': (n) => search(`${wordOfRank(2000 + n * 7)} ${wordOfRank(200 + n)}`),
    'Search, address': (n) => search(senderOf(n * 31)),
    'Search, no match': (n) => search(`${wordOfRank(2 + n)} nowhere${n}`),
    'Email page': (n) => ['', '/content', '/timeline'].map((part) => `/emails/${ids[n]}${part}`),
    Deliveries: (n) => [`/deliveries?${n % 2 ? 'status=failed&resolved=false' : `webhookId=${webhook.id}`}`],
    Overview: (n) => [`/stats?range=${['24h', '7d', '30d'][n % 3]}`, '/webhooks'],
  };
}

async function timeScreens(ours: Ours): Promise<Record<string, number>> {
  await until('processing to end', async () => (await ours.api('GET', '/v1/stats')).backlog.pending === 0);
  const ids = (await ours.sql('SELECT id FROM email ORDER BY random() LIMIT 60')).map(({ id }) => id);
  const p95: Record<string, number> = {};
  for (const [name, calls] of Object.entries(screens(ours, ids))) {
    const times = [];
    for (let n = 0; n < 60; n++) {
      const beganAt = performance.now();
      await Promise.all(calls(n).map((call) => ours.api('GET', `/v1${call}`)));
      times.push(performance.now() - beganAt);
    }
    p95[name] = percentile(times.slice(10), 0.95);
  }
  return p95;
}

export const million = (sink: Sink) =>
  using(startOurs(sink), async (ours) => {
    await runLoad(ours.smtpPort, sink, { count: FEW });
    await until('every attempt on record', async () => !(await ours.api('GET', '/v1/stats')).backlog.pending);
    await ours.sql(`UPDATE delivery SET status = 'failed' WHERE random() < 0.01`);
    await ours.sql('VACUUM ANALYZE');
    // Once to warm the web process up.
    await timeScreens(ours);
    const before = await timeScreens(ours);
    await multiply(ours, MANY / FEW - 1);

    const after = await timeScreens(ours);
    const row = table("p95 of a screen's API calls, in milliseconds", ['Screen', 'At 10,000', 'At 1,000,000', 'Ratio']);
    for (const name of Object.keys(before)) row(name, before[name]!, after[name]!, after[name]! / before[name]!);

    await using(startOurs(sink), async (empty) => {
      const rates: number[][] = [[], []];
      for (let round = 0; round < 4; round++) {
        for (const [index, { smtpPort }] of [empty, ours].entries()) {
          await sleep(SETTLE_MS);
          rates[index]!.push((await runLoad(smtpPort, sink, { count: 8000 })).perSecond);
        }
      }
      const [fresh, full] = rates.map((all) => median(all.slice(1))) as [number, number];
      table('Deliveries a second, in turns', ['Empty database', '1,000,000 stored', 'Ratio'])(
        fresh,
        full,
        full / fresh,
      );
    });
  });

export const idle = (sink: Sink) =>
  using(startOurs(sink), async (ours) => {
    const row = table('MB of web and worker after 30 seconds of rest', [
      'After 20 emails',
      'After a burst',
      'Seconds to a second start',
    ]);
    async function atRestAfter(load: Load) {
      await runLoad(ours.smtpPort, sink, load);
      await sleep(30_000);
      return memoryOf(ours);
    }
    const memory = [
      await atRestAfter({ count: 20, connections: 1 }),
      await atRestAfter({ mix: 'mixed', count: 10_000 }),
    ];
    await ours.supervisor().stop();
    const beganAt = performance.now();
    await ours.restart();
    row(...memory, (performance.now() - beganAt) / 1000);
  });

export const soak = (sink: Sink) =>
  using(startOurs(sink), async (ours) => {
    const row = table('Mixed mail, as fast as it is taken', ['Minute', 'Emails so far', 'MB, web and worker']);
    const [beganAt, before] = [performance.now(), sink.count];
    for (let minute = 2; minute <= 10; minute += 2) {
      while (performance.now() - beganAt < minute * 60_000)
        await runLoad(ours.smtpPort, sink, { mix: 'mixed', count: 4000 });
      row(String(minute), sink.count - before, memoryOf(ours));
    }
  });
