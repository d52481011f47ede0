import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { bytes, entity, file, multipart, read } from './support';

const RUSSIAN = 'Здравствуйте, где мой заказ?';
const JAPANESE = '明日の配送を変更したいです。';

test.each([
  ['iso-8859-1', 'cp1252', '“12 €” für März'],
  ['"Latin2"', 'iso-8859-2', 'Děkujeme za objednávku'],
  ['KOI8-R', 'koi8-r', RUSSIAN],
  ['windows-1251', 'cp1251', 'Ні'],
  ['gb2312', 'gb18030', '陈喆𠀀'],
  ['ks_c_5601-1987', 'cp949', '똠방각하'],
  ['x-sjis', 'cp932', '①髙橋'],
  ['big5', 'big5', '訂單已經發貨'],
  ['iso-8859-8-i', 'iso-8859-8', 'שלום'],
  ['unicode-1-1-utf-7', 'utf-7', 'Zustellung verzögert'],
  ['utf-16', 'utf-16', 'Grüße 🎉'],
  ['us-ascii', 'utf-8', 'Grüße 🎉'],
  ['iso-8859-1', 'utf-8', 'Grüße 🎉'],
  ['iso-2022-jp', 'utf-8', JAPANESE],
  ['utf-8', 'cp1252', 'Die Gebühr beträgt 12 €'],
  ['utf-8', 'cp1251', RUSSIAN],
  ['no-such-charset', 'utf-8', 'Grüße'],
  ['hex', 'utf-8', 'cafe'],
  ['""', 'cp1252', 'Grüße'],
  ['""', 'koi8-r', RUSSIAN],
  ['""', 'shift_jis', JAPANESE],
  ['""', 'euc-jp', JAPANESE],
  ['""', 'gbk', '订单已经发货，请注意查收'],
  ['""', 'cp949', '회의 일정을 알려드립니다.'],
])('a body labelled %s and written in %s', async (label, charset, text) => {
  expect((await read(file(`text/plain; charset=${label}`, iconv.encode(text, charset)))).text).toBe(text);
});

test('UTF-8 that was cut inside a character stays UTF-8', async () => {
  const cut = bytes('Grüße, André').subarray(0, -1);
  expect((await read(file('text/plain; charset=utf-8', cut))).text).toBe('Grüße, Andr\ufffd');
});

test('the guess is not misled by long stretches of English', async () => {
  const text = `${'Plain words. '.repeat(700)}Добрый день! Прошу выставить счёт на оплату за март.\n${'Do not reply to this message.\n'.repeat(20)}`;
  expect((await read(entity([], iconv.encode(text, 'cp1251')))).text).toBe(text);
});

test('ISO-2022-JP is read with its vendor characters, also raw in a header', async () => {
  const email = await read(
    entity(
      ['Subject: \x1b$BG[AwJQ99\x1b(B', 'Content-Type: text/plain; charset=ISO-2022-JP'],
      '\x1b$B-!\x1b(I12\x1b(B',
    ),
  );
  expect(email).toMatchObject({ subject: '配送変更', text: '①ｱｲ' });
});

test.each([
  ['koi8-r', 'Счёт'],
  ['shift_jis', '見積表'],
  ['windows-1254', 'Sipariş'],
])('raw header bytes take the %s of a nested body', async (charset, word) => {
  const raw = iconv.encode(word, charset);
  const attachment = file('application/pdf', 'x', bytes('Content-Disposition: attachment; filename="', raw, '"'));
  const body = multipart('alternative', [entity([`Content-Type: text/plain; charset=${charset}`], 'Hello')]);
  const email = await read(
    'Subject: ',
    raw,
    '\r\nFrom: ',
    raw,
    ' <a@x.org>\r\n',
    multipart('mixed', [attachment, body]),
  );
  expect(email).toMatchObject({ subject: word, from: { name: word }, names: [word] });
});

test('raw header bytes take the charset of a meta tag, or the one guessed for the body', async () => {
  const subject = bytes('Subject: ', iconv.encode('Счёт', 'cp1251'), '\r\n');
  const page = entity(['Content-Type: text/html'], '<meta charset=windows-1251>Hello');
  expect((await read(subject, page)).subject).toBe('Счёт');
  expect((await read(subject, entity([], iconv.encode(RUSSIAN, 'cp1251')))).subject).toBe('Счёт');
});

test('raw UTF-8 in a header is UTF-8 whatever the body is', async () => {
  expect((await read(entity(['Subject: Счёт', 'Content-Type: text/plain; charset=koi8-r']))).subject).toBe('Счёт');
});

test('the MIME label outranks a meta tag', async () => {
  const page = iconv.encode('<meta charset="iso-8859-1">Счёт', 'koi8-r');
  expect((await read(file('text/html; charset=koi8-r', page))).text).toBe('Счёт');
});
