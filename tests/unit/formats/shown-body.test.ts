import { expect, test } from 'vitest';
import { showBody } from '@/lib/services/deliveries/present-attempt';
import { message } from '@/tests/support/message';
import { AT, render } from './support';

test.each(['mailgun', 'mailgun-raw'] as const)(
  '%s is shown without its signature, or any start of it',
  async (format) => {
    const { bytes } = await render(format, message());
    const [, signature = ''] = /signature(?:=|"\r\n\r\n)(\w{64})/.exec(String(bytes)) ?? [];
    const inputs = { format, includeBody: false, at: AT, baseUrl: '', own: { signature } };
    expect(showBody(bytes, bytes.length, inputs)).toEqual({
      body: String(bytes).replace(signature, '[hidden]'),
      bodyIsWhole: false,
      bodyBytes: bytes.length,
    });

    const cutInside = Buffer.concat([Buffer.alloc(256 * 1024 - 63, ' '), Buffer.from(signature)]);
    expect(showBody(cutInside.subarray(0, 256 * 1024), cutInside.length, inputs).body.trim()).toBe('[hidden]');
  },
);
