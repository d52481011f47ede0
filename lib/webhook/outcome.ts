/** How an HTTP exchange ended. Stored with the attempt. An answer that never ended has both a status and an error. */
export interface Outcome {
  status?: number;
  headers?: Record<string, string>;
  body?: string;
  /** There was more than `body` holds. */
  cut?: boolean;
  error?: { code: string; message: string; detail?: string };
}

export const isSuccessStatus = (status = 0) => status >= 200 && status < 300;

export const succeeded = (outcome: Outcome) => !outcome.error && isSuccessStatus(outcome.status);
