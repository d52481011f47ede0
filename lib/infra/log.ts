import { pino } from 'pino';
import { config } from './config';
import { singleton } from './singleton';

/** Driver errors carry the failing row or query in further fields, so only these are kept. */
function plainError(error: unknown) {
  if (!(error instanceof Error)) return { message: String(error) };
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    message: error.message,
    stack: error.stack,
  };
}

/** JSON lines. Log ids, never secrets or what an email says. */
export const log = singleton('log', () =>
  pino(
    {
      level: config().logLevel,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: plainError },
    },
    // With pino's own stream, a log on a full disk would end the process. This one loses the line, and goes on.
    process.stdout.on('error', () => undefined),
  ),
);
