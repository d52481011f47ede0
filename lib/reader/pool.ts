import type { Batch, Outage, Reply, Task } from './protocol';

const KB = 1024;
/** Messages up to this size are read in the order of their arrival, and several to a batch. */
const ORDINARY_BYTES = 64 * KB;
/** A larger one lets others pass for this long, for each KB that it has more. So bulky mail waits, and not for ever. */
const YIELD_MS_A_KB = 20;
const MAX_BATCH_TASKS = 64;
const MAX_BATCH_BYTES = 256 * KB;
/** A process costs memory, so another is started only while those that run are held up for this long. */
const HELD_UP_MS = 100;

export interface Runner {
  isUsable: boolean;
  run(batch: Batch): Promise<Reply[] | undefined>;
  stop(): void;
}

export interface PoolOptions {
  start(): Runner;
  maxProcesses: number;
  /** A process that has had no work for this long is stopped. */
  idleMs: number;
  /** Whether ordinary tasks may share a batch, and with it a limit. */
  sharesBatches?: boolean;
  /** Further tasks are refused as an outage. */
  maxWaiting?: number;
}

interface Job {
  task: Task;
  bytes: number;
  maxCpuMs: number;
  alone: boolean;
  turnAt: number;
  resolve(reply: Reply): void;
}

interface Slot {
  runner: Runner;
  /** While it has a batch. */
  busySince?: number;
  idleTimer?: NodeJS.Timeout;
}

/** Tasks that wait, and the reader processes that take them. Processes are started when needed. */
export class ReaderPool {
  private readonly waiting: Job[] = [];
  private slots: Slot[] = [];
  private isScheduled = false;
  private isClosed = false;

  constructor(private readonly options: PoolOptions) {}

  /** `bytes` is the size of what the task will read. */
  run(task: Task, bytes: number, maxCpuMs: number): Promise<Reply> {
    const { sharesBatches, maxWaiting = Infinity } = this.options;
    return new Promise((resolve) => {
      if (this.waiting.length >= maxWaiting)
        return resolve({ outage: 'Other messages that are slow to read come first.' });
      const turnAt = performance.now() + (Math.max(0, bytes - ORDINARY_BYTES) / KB) * YIELD_MS_A_KB;
      const job = { task, bytes, maxCpuMs, alone: !sharesBatches || bytes > ORDINARY_BYTES, turnAt, resolve };
      this.waiting.splice(this.waiting.findLastIndex((other) => other.turnAt <= turnAt) + 1, 0, job);
      this.schedule();
    });
  }

  /** Starts a process now, so that the first task need not wait for one. */
  warmUp(): void {
    this.slots.push({ runner: this.options.start() });
  }

  /** Ends the work in hand. It and all later tasks are answered with an outage. */
  close(): void {
    this.isClosed = true;
    for (const { runner } of this.slots) runner.stop();
    this.schedule();
  }

  /** At the end of the event loop's turn, so that the tasks of one turn share a batch. */
  private schedule(): void {
    if (this.isScheduled || !this.waiting.length) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      if (this.isClosed) for (const job of this.waiting.splice(0)) job.resolve({ outage: 'Mailslot is stopping.' });
      for (let slot; this.waiting.length && (slot = this.freeSlot());) void this.runBatch(slot, this.takeBatch());
    });
  }

  private freeSlot(): Slot | undefined {
    this.slots = this.slots.filter(({ runner }) => runner.isUsable);
    const idle = this.slots.find(({ busySince }) => busySince === undefined);
    if (idle || this.slots.length >= this.options.maxProcesses) return idle;
    if (this.slots.some(({ busySince = 0 }) => performance.now() - busySince < HELD_UP_MS)) return undefined;
    this.warmUp();
    return this.slots.at(-1);
  }

  private takeBatch(): Job[] {
    let bytes = 0;
    const end = this.waiting.findIndex(
      (job, index) => job.alone || index === MAX_BATCH_TASKS || (bytes += job.bytes) > MAX_BATCH_BYTES,
    );
    return this.waiting.splice(0, end < 0 ? Infinity : Math.max(end, 1));
  }

  private async runBatch(slot: Slot, jobs: Job[]): Promise<void> {
    clearTimeout(slot.idleTimer);
    slot.busySince = performance.now();
    const heldUp = setInterval(() => this.schedule(), HELD_UP_MS);
    const batch = { tasks: jobs.map(({ task }) => task), maxCpuMs: Math.max(...jobs.map((job) => job.maxCpuMs)) };
    const replies = await slot.runner.run(batch).catch(({ message }: Outage) => jobs.map(() => ({ outage: message })));
    clearInterval(heldUp);
    slot.busySince = undefined;
    if (this.options.idleMs < Infinity)
      slot.idleTimer = setTimeout(() => slot.runner.stop(), this.options.idleMs).unref();

    if (replies) replies.forEach((reply, index) => jobs[index]?.resolve(reply));
    // Only a task that ran alone is known to be the one that passed a limit.
    else if (jobs.length > 1 || this.isClosed) this.waiting.unshift(...jobs.map((job) => ({ ...job, alone: true })));
    else jobs[0]?.resolve({ failure: 'It passed the limit on time or memory.' });
    this.schedule();
  }
}
