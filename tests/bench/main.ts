import os from 'node:os';
import { connections, latency, throughput } from './against-mailpit';
import { idle, million } from './at-scale';
import { backlog, downloads, formats, manyRoutes, slowReceiver } from './delivering';
import { startSink, type Sink } from './load';

const PARTS: Record<string, (sink: Sink) => Promise<void>> = {
  throughput,
  latency,
  connections,
  'slow-receiver': slowReceiver,
  backlog,
  formats,
  routes: manyRoutes,
  downloads,
  idle,
  million,
};

// `million` takes a quarter of an hour and 10 GB, so it runs only when named.
const asked = process.argv.slice(2);
const names = asked.length ? asked : Object.keys(PARTS).filter((name) => name !== 'million');
if (names.some((name) => !PARTS[name])) {
  console.error(`Name any of: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

console.log(
  `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), ${Math.round(os.totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
const sink = await startSink();
for (const name of names) await PARTS[name]!(sink);
process.exit(0);
