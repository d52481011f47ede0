import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isStorable, read, stringsIn } from './support';

const fixture = (name: string) => readFileSync(new URL(`../../fixtures/cases/${name}`, import.meta.url));
const cases = Object.entries<any>(JSON.parse(fixture('expected.json').toString()));

test.each(cases.map(([name, expected]) => [name, expected.why, expected]))('%s: %s', async (name, _why, expected) => {
  const sent = fixture(name).toString('latin1');
  const email = await read(Buffer.from(expected.keep_line_ends ? sent : sent.replace(/\r?\n/g, '\r\n'), 'latin1'));

  const values = {
    subject: email.subject,
    from_address: email.from?.address,
    from_name: email.from?.name,
    to_addresses: email.to.map(({ address }) => address),
    date: email.date ?? null,
    message_id: email.messageId ?? null,
  };
  for (const [key, value] of Object.entries(values)) if (key in expected) expect(value, key).toEqual(expected[key]);
  for (const piece of expected.text_contains ?? []) expect(email.text).toContain(piece);
  for (const piece of expected.text_lacks ?? []) expect(email.text).not.toContain(piece);
  for (const piece of expected.html_contains ?? []) expect(email.html).toContain(piece);
  expect(stringsIn(email).every(isStorable)).toBe(true);
  expect(email.problems).toEqual([]);

  const files = email.attachments
    .map((attachment, index) => ({
      file_name: attachment.fileName,
      content_type: attachment.contentType,
      is_inline: attachment.isInline,
      sha256: createHash('sha256').update(email.contents[index]!).digest('hex'),
    }))
    .filter((file) => !(expected.wrapper_may_stay && /tnef|pkcs7/.test(file.content_type)));
  if (expected.attachments) expect(files).toMatchObject(expected.attachments);
});
