import os from 'node:os';
import { connections, latency, throughput } from './against-mailpit';
import { idle, million, soak } from './at-scale';
import { costly } from './costly';
import { backlog, downloads, formats, manyRoutes, slowReceiver } from './delivering';
import { startSink, type Sink } from './load';
import { stack } from './stack';

const PARTS: Record<string, (sink: Sink) => Promise<void>> = {
  throughput,
  latency,
  connections,
  'slow-receiver': slowReceiver,
  backlog,
  formats,
  routes: manyRoutes,
  downloads,
  costly,
  stack,
  idle,
  million,
  soak,
};

// `million` and `soak` each take ten minutes and up to 20 GB of disk, so they run only when named.
const asked = process.argv.slice(2);
const names = asked.length ? asked : Object.keys(PARTS).filter((name) => name !== 'million' && name !== 'soak');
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
