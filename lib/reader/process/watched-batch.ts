// The places in the memory that a reader process shares with its watchdog thread.
/** Counts the batches. */
export const NUMBER = 0;
/** The milliseconds of processor time that the running batch may take, and 0 while none runs. */
export const LIMIT = 1;

export interface WatchdogData {
  watched: Int32Array;
  maxMemoryBytes: number;
  parentPid: number;
}

/** Nothing handles it, so it ends the process as surely as SIGKILL, and tells the parent that nobody else did. */
export const LIMIT_SIGNAL = 'SIGALRM';
