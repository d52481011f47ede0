import { expect, test } from 'vitest';
import { plainError } from '@/lib/infra/plain-error';

const errorWith = (message: string, fields: object) => Object.assign(new Error(message), fields);

function thrownBy(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return error;
  }
}

test.each([
  ['a row in a further field', errorWith('duplicate key', { code: '23505', detail: 'Key (subject)=(private)' })],
  ['a value that PostgreSQL quotes', errorWith('invalid input syntax for type uuid: "private"', { code: '22P02' })],
  ['the text that JSON.parse quotes', thrownBy(() => JSON.parse('private words'))],
  [
    "the arguments of Prisma's call",
    errorWith('\nInvalid invocation:\n{ secret: "private" }\n\nArgument `id` is missing.', {
      name: 'PrismaClientValidationError',
    }),
  ],
])('%s is left out of the log', (_, error) => {
  const plain = plainError(error);
  expect(plain.message).not.toBe('');
  expect(JSON.stringify(plain)).not.toContain('private');
});

test('a mistake in the code has its stack, and an outage has none', () => {
  expect(plainError(new TypeError('x is not a function')).stack).toContain('plain-error.test.ts');
  expect(plainError(errorWith('connect ECONNREFUSED', { code: 'ECONNREFUSED' }))).toEqual({
    type: 'Error',
    code: 'ECONNREFUSED',
    message: 'connect ECONNREFUSED',
  });
});
