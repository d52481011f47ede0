import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { curlCommand } from '@/components/deliveries/curl-command';

const request = {
  url: 'http://127.0.0.1/hook',
  headers: {},
  body: '',
  bodyIsWhole: true,
  bodyBytes: 0,
  bodySha256: '',
};

/** Runs the command in a real shell, with a function in place of curl. */
const run = (curl: string, command: string) => String(execFileSync('sh', { input: `curl() { ${curl}; }\n${command}` }));

const awkward = fc.string({
  unit: fc.constantFrom(...`'"\\$\`!%;&|()#@-*a0cé \t\r\n\x1b\x7f\u0085\u202e😀`),
  maxLength: 60,
});

it('carries any body through the shell unchanged, with nothing for a terminal to act on', async () => {
  await fc.assert(
    fc.property(awkward, (body) => {
      const command = curlCommand({ ...request, body });
      expect(run('cat', command)).toBe(body);
      expect(command.replaceAll(' \\\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('carries a body that is longer than an argument may be', () => {
  const body = 'x'.repeat(250_000);
  expect(run('cat', curlCommand({ ...request, body }))).toBe(body);
});

it('quotes the address and headers, and sends no part of a body that is not whole', () => {
  const url = "http://127.0.0.1/a'b?c=$HOME&d=[1]";
  const headers = { 'Content-Length': '9', "X-It's": '$HOME' };
  const command = curlCommand({ ...request, url, headers, body: 'The start', bodyIsWhole: false });
  expect(run('printf "%s\\n" "$@"', command).trim().split('\n')).toEqual([
    '--include',
    '--globoff',
    '--url',
    url,
    '--header',
    "X-It's: $HOME",
    '--data-binary',
    '@request-body',
  ]);
});
