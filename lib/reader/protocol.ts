// What web or worker, and a reader process that it has started, say to each other.
import type { S3Access, StoreLocation } from '@/lib/infra/config';
import type { Depth } from '@/lib/mail/depth';
import type { TASKS } from './tasks';

/** A message's bytes or, for a large one, where the store has them. */
export interface MessageSource {
  id: string;
  sizeBytes: number;
  blobKey: string | null;
  bytes?: Buffer;
}

export type TaskName = keyof typeof TASKS;
type Run<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>['default'];
export type TaskInput<Name extends TaskName> = Parameters<Run<Name>>[1];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Run<Name>>>;

export interface Task {
  name: TaskName;
  message: MessageSource;
  depth: Depth;
  input: unknown;
}

/** The first thing that a reader process is told. It answers once it is ready. */
export interface Setup {
  store: StoreLocation;
  s3: S3Access;
  /** The start of the path of each scratch file that it writes. */
  scratchPrefix: string;
  maxMemoryBytes: number;
}

export interface Batch {
  tasks: Task[];
  maxCpuMs: number;
}

/** One for each task of a batch. A `failure` is the message's doing, and an `outage` is not. */
export type Reply = { result: unknown } | { failure: string } | { outage: string };

export interface BatchAnswer {
  replies: Reply[];
  memoryBytes: number;
  /** A task's code could not be loaded, as after a new build. Only a new process would try again. */
  lacksCode: boolean;
}

/** The replies; or else the process ended, at a `limit` or for some other reason, such as a kill from outside. */
export type BatchEnd = Reply[] | 'limit' | 'lost';

/** A task's bytes: in memory while they are few, and otherwise in a scratch file. */
export type WrittenBytes = Buffer | { file: string; length: number };

/** The work could not be done just now, through no fault of the message: the store is away, say, or the disk is full. */
export class Outage extends Error {
  override name = 'Outage';
}

/** By name, since each of Next's bundles has a copy of the class. */
export const isOutage = (error: unknown): error is Outage => error instanceof Error && error.name === 'Outage';
