// A thread that kills its own process when a batch passes its limits, or outlives the parent. It counts processor
// time and not the clock's, so that neither a slow store nor a busy machine is blamed on a message.
import { workerData } from 'node:worker_threads';
import { LIMIT, LIMIT_SIGNAL, NUMBER, type WatchdogData } from './watched-batch';

const LOOK_EVERY_MS = 20;

const { watched, maxMemoryBytes, parentPid } = workerData as WatchdogData;
const neverWoken = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

for (let seen = { number: 0, cpuMs: 0 }; ; Atomics.wait(neverWoken, 0, 0, LOOK_EVERY_MS)) {
  Atomics.wait(watched, LIMIT, 0);
  const [limit, number] = [Atomics.load(watched, LIMIT), Atomics.load(watched, NUMBER)];
  if (number !== seen.number) seen = { number, cpuMs: cpuMs() };
  else if (limit && (cpuMs() - seen.cpuMs > limit || process.memoryUsage.rss() > maxMemoryBytes)) break;
  if (process.ppid !== parentPid) break;
}
process.kill(process.pid, LIMIT_SIGNAL);
