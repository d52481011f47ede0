import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import * as fc from 'fast-check';
import Stripe from 'stripe';
import { describe, expect, test } from 'vitest';
import { newSecret, signBody } from '@/lib/webhook/signature';
import { verifySignature, verifyWebhook } from '@/lib/webhook/verify';

const secret = newSecret();
const text = '{"subject":"Grüße 📬"}';
const signed = async (body: string | Uint8Array = text, secrets = [secret], ageSeconds = 0) =>
  (await signBody(Buffer.from(body), secrets, 'evt_1', Date.now() - ageSeconds * 1000)).headers;
const refusal = (code: string) => ({ name: 'WebhookVerificationError', code });

describe('verifyWebhook', () => {
  test('takes every usual shape of body and headers', async () => {
    const headers = await signed();
    const value = headers['X-MLND-Signature']!;
    const bytes = new TextEncoder().encode(text);
    const foreign = runInNewContext('new Uint8Array(bytes).buffer', { bytes });
    for (const body of [text, bytes, bytes.buffer, foreign, Buffer.from(`..${text}`).subarray(2)])
      for (const given of [headers, new Headers(headers), { 'x-mlnd-signature': [value], get: 'a header' }])
        expect(await verifyWebhook(body, given, `${secret}\n`)).toEqual({ subject: 'Grüße 📬' });
  });

  test("accepts what Stripe's library signs", async () => {
    const header = Stripe.webhooks.generateTestHeaderString({ payload: text, secret });
    await expect(verifySignature(text, { 'x-mlnd-signature': header }, secret)).resolves.toBeUndefined();
  });

  test('accepts any signed bytes, and no change to them', () =>
    fc.assert(
      fc.asyncProperty(fc.uint8Array({ minLength: 1 }), fc.nat(), async (body, place) => {
        const headers = await signed(body);
        await verifySignature(body, headers, secret);
        body[place % body.length]! ^= 1;
        await expect(verifySignature(body, headers, secret)).rejects.toMatchObject(refusal('wrong_signature'));
      }),
      { seed: 1 },
    ));

  test('accepts either secret of a rotation, on either side', async () => {
    const next = newSecret();
    const both = await signed(text, [secret, next]);
    for (const known of [secret, next]) await verifySignature(text, both, known);
    await verifySignature(text, await signed(), [next, secret]);
    await expect(verifySignature(text, both, newSecret())).rejects.toMatchObject(refusal('wrong_signature'));
  });

  test('allows 300 seconds either way, unless told otherwise', async () => {
    const check = async (age: number, options = {}) =>
      verifySignature(text, await signed(text, [secret], age), secret, options);
    for (const age of [290, -290]) await check(age);
    for (const age of [310, -310]) await expect(check(age)).rejects.toMatchObject(refusal('expired'));
    await check(310, { toleranceSeconds: 600 });
    await expect(check(0, { toleranceSeconds: NaN })).rejects.toMatchObject(refusal('expired'));
  });

  test('refuses an old signature under a new time', async () => {
    const old = (await signed(text, [secret], 1000))['X-MLND-Signature']!;
    const now = `t=${Math.floor(Date.now() / 1000)}`;
    const check = (header: string) => verifySignature(text, { 'x-mlnd-signature': header }, secret);
    await expect(check(old.replace(/t=\d+/, now))).rejects.toMatchObject(refusal('wrong_signature'));
    await expect(check(`${now},${old}`)).rejects.toMatchObject(refusal('malformed_signature'));
  });

  test.each([
    [undefined, 'missing_signature'],
    ['', 'missing_signature'],
    ['t=1', 'malformed_signature'],
    ['t=1,v1=', 'malformed_signature'],
    [`t=NaN,v1=${'0'.repeat(64)}`, 'malformed_signature'],
    [`t=1,v0=${'0'.repeat(64)}`, 'malformed_signature'],
  ])('refuses the header %j as %s', (header, code) =>
    expect(verifyWebhook(text, { 'x-mlnd-signature': header }, secret)).rejects.toMatchObject(refusal(code)),
  );

  test("names the caller's own mistakes", async () => {
    const headers = await signed();
    await expect(verifyWebhook(JSON.parse(text), headers, secret)).rejects.toThrow(/raw request body/);
    for (const none of [undefined as any, '', ' ', []])
      await expect(verifyWebhook(text, headers, none)).rejects.toThrow(/secret: it is missing/);
  });

  test('runs with nothing but Web Crypto', async () => {
    const { outputFiles } = await build({
      entryPoints: ['lib/webhook/verify/index.ts'],
      ...{ bundle: true, write: false, platform: 'neutral', format: 'iife', globalName: 'bundled' },
    });
    const bundled = runInNewContext(`${outputFiles[0]!.text}; bundled`, { crypto, TextEncoder, TextDecoder });
    expect((await bundled.verifyWebhook(text, await signed(), secret)).subject).toBe('Grüße 📬');
  });
});
