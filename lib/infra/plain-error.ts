const MAX_MESSAGE_LENGTH = 500;
/** These mean a mistake in the code, where the place matters. For a server that is away, the message says it all. */
const MISTAKES = /^(Type|Range|Reference|Syntax|PrismaClientValidation)Error$/;

/** Prisma prints a call's arguments above the cause. PostgreSQL's data errors (class 22) and JSON.parse quote their input. */
function withoutData({ name, message }: Error, code: unknown): string {
  const cause = name.startsWith('Prisma') ? (message.trim().split('\n').at(-1) ?? '') : message;
  const quotesInput = name === 'SyntaxError' || /^22\w{3}$/.test(String(code)) || /invalid input/i.test(cause);
  return quotesInput ? cause.replace(/".*"/s, '"…"') : cause;
}

/** What may be logged of an error. Driver errors carry the failing row or query in further fields. */
export function plainError(error: unknown): { type?: string; code?: unknown; message: string; stack?: string } {
  if (!(error instanceof Error)) return { message: String(error).slice(0, MAX_MESSAGE_LENGTH) };
  const code = 'code' in error ? error.code : undefined;
  return {
    type: error.name,
    code,
    message: withoutData(error, code).slice(0, MAX_MESSAGE_LENGTH),
    stack: MISTAKES.test(error.name) ? error.stack?.replace(error.message, '') : undefined,
  };
}
