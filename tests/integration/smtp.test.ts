import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { onceInForce } from '@/lib/services/routes/snapshot';
import {
  message,
  openSmtp,
  startMailslot,
  startReceiver,
  toData,
  until,
  type Mailslot,
  type Receiver,
} from '@/tests/support';
import { processed } from '@/tests/support/deliveries';

const FROM = 'sender@example.org';
const TO = 'support@example.com';
const LIMIT = 2 * 1024 * 1024;
/** Connections from this address start with a PROXY header. */
const PROXY = '127.0.0.9';

let mailslot: Mailslot;
let receiver: Receiver;
beforeAll(async () => {
  mailslot = await startMailslot({
    env: { MAILSLOT_MAX_MESSAGE_MB: 2, MAILSLOT_SMTP_PROXY: 'true', MAILSLOT_TRUSTED_PROXIES: PROXY },
  });
  receiver = await startReceiver();
  await mailslot.connect(TO, { url: receiver.url });
});
afterAll(() => mailslot.stop());

async function dialogue(options?: Parameters<typeof openSmtp>[1]) {
  const smtp = await openSmtp(mailslot.smtpPort, options);
  onTestFinished(smtp.close);
  return smtp;
}
const idIn = ({ text }: { text: string }) => /^250 2\.\d\.\d Queued as ([a-z0-9]{14})$/.exec(text)![1]!;
const rawOf = async (id: string) =>
  Buffer.from(await (await mailslot.request('GET', `/v1/emails/${id}/raw`)).arrayBuffer());
const lastRefusal = async () => (await mailslot.api('GET', '/v1/refusals?limit=1')).data[0];
const storedCount = async () => (await mailslot.sql('SELECT count(*)::int FROM email'))[0].count;
const storedFiles = () =>
  fs.readdirSync(mailslot.dataDir, { recursive: true }).filter((file) => String(file).endsWith('.eml'));
const largeMessage = () => message({ attachments: [{ fileName: 'a.bin', content: randomBytes(600_000) }] });
const proxied = (address: string) => ({
  localAddress: PROXY,
  preamble: `PROXY TCP4 ${address} 192.0.2.200 40000 25\r\n`,
});

/** Makes the database hold up or fail a table's writes, for the length of `during`. */
async function withTrigger(table: string, body: string, during: () => Promise<void>) {
  await mailslot.sql(`CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${body}; RETURN NULL; END $$;
    CREATE CONSTRAINT TRIGGER fault AFTER INSERT ON ${table} INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fault()`);
  await during().finally(() => mailslot.sql('DROP FUNCTION fault CASCADE'));
}

test('the extensions are offered, and AUTH is not', async () => {
  const smtp = await dialogue();
  const offered = smtp
    .hello!.text.split('\n')
    .slice(1)
    .map((line) => line.slice(4));
  expect(offered.sort()).toEqual([
    '8BITMIME',
    'ENHANCEDSTATUSCODES',
    'PIPELINING',
    `SIZE ${LIMIT}`,
    'SMTPUTF8',
    'STARTTLS',
  ]);
  expect((await smtp.command('AUTH PLAIN AGEAYg==')).code).toBe(500);
});

test('the 250 waits for the commit', async () => {
  await withTrigger('email', 'PERFORM pg_sleep(0.7)', async () => {
    const id = await mailslot.send(TO);
    expect(await mailslot.sql('SELECT 1 FROM raw_message WHERE email_id = $1', [id])).toHaveLength(1);
  });
  expect(
    await mailslot.sql(`SELECT current_setting('fsync') AS a, current_setting('synchronous_commit') AS b`),
  ).toEqual([{ a: 'on', b: 'on' }]);
});

test('a commit that fails is a 451 that tells nothing, and the connection goes on', async () => {
  const smtp = await dialogue();
  await withTrigger('email', `RAISE 'secret internals'`, async () => {
    expect((await smtp.send(FROM, TO, message())).text).toBe(
      '451 4.3.0 Temporary local problem, please try again later',
    );
  });
  await receiver.first(idIn(await smtp.send(FROM, TO, message())));
});

test('an email that the database objects to does not fail its neighbours', async () => {
  const senders = [FROM, FROM, 'poison@example.org', FROM, FROM];
  const open = await Promise.all(senders.map(() => dialogue()));
  await withTrigger('email', `IF NEW.mail_from LIKE 'poison%' THEN RAISE check_violation; END IF`, async () => {
    await Promise.all(open.map((smtp, index) => smtp.begin(senders[index]!, TO)));
    for (const smtp of open) smtp.write(toData(message()));
    expect((await Promise.all(open.map((smtp) => smtp.read()))).map(({ code }) => code)).toEqual([
      250, 250, 451, 250, 250,
    ]);
  });
});

test('a database that cannot be asked at RCPT is a 451, not a bounce', async () => {
  const smtp = await dialogue();
  await onceInForce(mailslot.sql('ALTER TABLE installation RENAME TO away'));
  const reply = await smtp
    .begin(FROM, 'nobody@example.com')
    .finally(() => mailslot.sql('ALTER TABLE away RENAME TO installation'));
  expect(reply.text).toBe('451 4.3.0 Temporary local problem, please try again later');
});

test('a store that cannot be written is a 451', async () => {
  const store = path.join(mailslot.dataDir, 'store');
  fs.mkdirSync(store, { recursive: true });
  fs.renameSync(store, `${store}.away`);
  fs.writeFileSync(store, '');
  const reply = await (await dialogue()).send(FROM, TO, largeMessage());
  fs.rmSync(store);
  fs.renameSync(`${store}.away`, store);
  expect(reply.text).toBe('451 4.3.0 Temporary local problem, please try again later');
});

test('bytes that are no email are stored, routed and delivered', async () => {
  const junk = Buffer.from([0, 0xff, 0xfe, 0x80, 0x0d, 0x3a, 1, 2, 0x0d, 0x0a]);
  const id = await mailslot.send(TO, junk);
  expect((await receiver.first(id)).json.data.email.envelope.to).toEqual([TO]);
  expect((await rawOf(id)).subarray(-junk.length)).toEqual(junk);
});

test.each(['nobody@example.com', 'support@elsewhere.example', 'support%example.com@elsewhere.example'])(
  '%s is refused at RCPT, and is in the refusals log',
  async (recipient) => {
    expect((await (await dialogue()).begin(FROM, recipient)).text).toMatch(/^550 5\.1\.1 /);
    expect(await lastRefusal()).toMatchObject({
      recipient,
      mailFrom: FROM,
      reason: 'no_route',
      code: 550,
      clientIp: '127.0.0.1',
    });
  },
);

test('a disabled route still covers its address, and the mail is kept as unrouted', async () => {
  await mailslot.connect('off@example.com', { url: receiver.url }, { enabled: false });
  expect((await processed(mailslot, await mailslot.send('off@example.com'))).status).toBe('unrouted');
});

test('addresses without angle brackets are understood', async () => {
  const smtp = await dialogue();
  for (const line of [`mail from: ${FROM} BODY=8BITMIME`, `RCPT TO:${TO}`, 'DATA']) await smtp.command(line);
  smtp.write(toData(message()));
  expect((await receiver.first(idIn(await smtp.read()))).json.data.email.envelope).toEqual({ from: FROM, to: [TO] });
});

test.each([
  '"front desk"@example.org',
  '"a@b"@example.org',
  '"a> \\"b"@example.org',
  'root',
  'MAILER-DAEMON',
  'a"b@example.org',
])('the sender <%s> is accepted, and kept as it was sent', async (from) => {
  const id = await mailslot.send('"sup\\port"@example.com', message(), { from });
  expect((await receiver.first(id)).json.data.email.envelope).toEqual({ from, to: ['"sup\\port"@example.com'] });
});

test.each([
  [['MAIL FROM:<a b@example.org>'], 501, { mailFrom: 'a b@example.org', recipient: null }],
  [['MAIL FROM:<a\0b@example.org>'], 501, {}],
  [['MAIL FROM: SIZE=1'], 501, {}],
  [[`MAIL FROM:<${'a'.repeat(600)}@example.org>`], 501, { message: 'Sender address is too long' }],
  [[`MAIL FROM:<${FROM}> BODY=BINARYMIME`], 501, { mailFrom: FROM }],
  [[`MAIL FROM:<${FROM}> REQUIRETLS`], 530, { mailFrom: FROM }],
  [[`MAIL FROM:<${FROM}>`, 'RCPT TO:<a@b@example.com>'], 501, { mailFrom: FROM, recipient: 'a@b@example.com' }],
  [[`RCPT TO:<${TO}>`], 503, { recipient: TO }],
  [['EHLO my printer'], 501, { mailFrom: null }],
])('bad commands %# are in Refused mail, without the DATA behind them', async (commands, code, entry) => {
  const [smtp, before] = [await dialogue(), await lastRefusal()];
  smtp.write(`${commands.join('\r\n')}\r\nDATA\r\n`);
  const codes = [];
  while (codes.length <= commands.length) codes.push((await smtp.read()).code);
  expect(codes.slice(-2)).toEqual([code, 503]);
  const { data } = await mailslot.api('GET', '/v1/refusals?limit=2');
  expect(data[0]).toMatchObject({ reason: 'bad_command', code, ...entry });
  expect(data[1]).toEqual(before);
});

test.each(['plain', 'TLS'])('a %s client that half-closes hears every reply, and is then hung up on', async (kind) => {
  const smtp = await dialogue();
  if (kind === 'TLS') await smtp.startTls().then(() => smtp.command('EHLO client.example.org'));
  await smtp.begin(FROM, TO);
  const second = `MAIL FROM:<${FROM}>\r\nRCPT TO:<${TO}>\r\nDATA\r\n`;
  smtp.socket().end(Buffer.concat([toData(largeMessage()), Buffer.from(second), toData(message())]));
  await receiver.first(idIn(await smtp.read()));
  for (const code of [250, 250, 354]) expect((await smtp.read()).code).toBe(code);
  await receiver.first(idIn(await smtp.read()));
  await expect(smtp.read()).rejects.toThrow('closed');
});

test.each(['NOOP', 'STARTTLS', 'DATA'])('a client that half-closes after %s is hung up on', async (command) => {
  const smtp = await dialogue();
  await (command === 'DATA' ? smtp.begin(FROM, TO) : smtp.command(command));
  smtp.socket().end();
  await expect(smtp.read()).rejects.toThrow('closed');
});

test("the TLS version on record is the session's, not the cipher's oldest", async () => {
  const smtp = await dialogue();
  await smtp.startTls({ maxVersion: 'TLSv1.2', ciphers: 'AES128-SHA:ECDHE-RSA-AES128-SHA:ECDHE-ECDSA-AES128-SHA' });
  await smtp.command('EHLO client.example.org');
  const id = idIn(await smtp.send(FROM, TO, message()));
  expect(await mailslot.sql('SELECT tls FROM email WHERE id = $1', [id])).toEqual([{ tls: 'TLSv1.2' }]);
});

test('an international envelope is delivered as it was sent, and matched and found in either spelling', async () => {
  const spellings = ['müller.example', 'xn--mller-kva.example'];
  const conditions = spellings.map((value) => ({ field: 'sender', operator: 'contains', value }));
  await mailslot.connect('shop@müller.example', { url: receiver.url }, { conditions });
  for (const [sent, other] of [spellings, spellings.toReversed()]) {
    const [from, to] = [`ada@${sent}`, `shop@${sent}`];
    const id = await mailslot.send([to, `shop@${other}`], message(), { from });
    expect((await receiver.first(id)).json.data.email.envelope).toEqual({ from, to: [to] });
    for (const q of [to, `shop@${other}`, 'müll', 'xn--mller'])
      expect((await mailslot.api('GET', `/v1/emails?q=${encodeURIComponent(q)}`)).data[0].id).toBe(id);

    await (await dialogue()).begin(FROM, `nobody@${sent}`);
    const { data } = await mailslot.api('GET', `/v1/refusals?q=${encodeURIComponent(other!)}`);
    expect(data[0].recipient).toBe(`nobody@${sent}`);
  }
});

test('a trusted proxy whose header is not valid gets a 421, on record', async () => {
  expect((await dialogue({ localAddress: PROXY, preamble: 'EHLO a\r\n' })).greeting.code).toBe(421);
  expect(await lastRefusal()).toMatchObject({ reason: 'no_proxy_header', clientIp: PROXY });
});

test('the null sender is accepted', async () => {
  const { json } = await receiver.first(await mailslot.send(TO, message(), { from: '' }));
  expect(json.data.email.envelope).toEqual({ to: [TO] });
});

test('postmaster is accepted and stored, bare or at a served domain, even against a reject route', async () => {
  await mailslot.api('POST', '/v1/routes', {
    name: 'Closed',
    recipient: '*@closed.example',
    actions: [{ type: 'reject', message: 'Closed' }],
  });
  for (const address of ['Postmaster', 'POSTMASTER@example.com', 'postmaster@closed.example']) {
    expect((await processed(mailslot, await mailslot.send(address))).status).toBe('stored');
  }
  expect((await (await dialogue()).begin(FROM, 'postmaster@elsewhere.example')).code).toBe(550);
});

test("STARTTLS uses a key of this installation's own, which it keeps", async () => {
  const smtp = await dialogue();
  const certificate = await smtp.startTls();
  const kept = fs.readFileSync(path.join(mailslot.dataDir, 'smtp-tls.pem'), 'utf8');
  expect(kept.replace(/\s/g, '')).toContain(certificate.raw.toString('base64'));
  await smtp.command('EHLO client.example.org');
  const id = idIn(await smtp.send(FROM, TO, message()));
  expect(String(await rawOf(id))).toContain('with ESMTPS;');
  expect((await mailslot.api('GET', `/v1/emails/${id}/timeline`)).data[0]).toMatchObject({
    type: 'connected',
    tls: 'TLSv1.3',
  });
});

test('pipelined commands are answered in order', async () => {
  const smtp = await dialogue();
  const envelope = `MAIL FROM:<${FROM}> BODY=8BITMIME\r\nRCPT TO:<nobody@example.com>\r\nRCPT TO:<${TO}>\r\nDATA\r\n`;
  const codes = async (count: number) => {
    const replies = [];
    while (replies.length < count) replies.push((await smtp.read()).code);
    return replies;
  };
  smtp.write(envelope);
  expect(await codes(4)).toEqual([250, 550, 250, 354]);
  smtp.write(Buffer.concat([toData(message()), Buffer.from(envelope)]));
  expect(await codes(5)).toEqual([250, 250, 550, 250, 354]);
});

test('an international address matches its route in either spelling of the domain', async () => {
  await mailslot.connect('Grüße@bücher.example', { url: receiver.url });
  for (const address of ['grüße@bücher.example', 'GRÜßE@xn--bcher-kva.example']) {
    expect((await receiver.first(await mailslot.send(address))).json.data.matched_route.name).toBe(
      'Grüße@bücher.example',
    );
  }
});

test.each(['\n.\n', '\n.\r\n', '\r\n.\n', '\r.\r', '\r\n.\r'])('%j does not end DATA', async (ending) => {
  const smtp = await dialogue();
  const smuggled = `MAIL FROM:<boss@example.org>\r\nRCPT TO:<${TO}>\r\nDATA\r\nSubject: Smuggled\r\n\r\nPay.\r\n`;
  await smtp.begin(FROM, TO);
  smtp.write(`Subject: Outer\r\n\r\nText${ending}${smuggled}.\r\n`);
  expect(String(await rawOf(idIn(await smtp.read())))).toContain(smuggled);
  expect((await smtp.command('NOOP')).text).toBe('250 2.0.0 OK');
});

test.each([
  ['small', () => `${message()}.one dot\r\n..two\r\n\xe9\xff\r\n.\r\n`],
  ['large', largeMessage],
])('a %s message is stored as received, after two trace headers that name no recipient', async (_size, make) => {
  const sent = Buffer.from(make(), 'latin1');
  const raw = await rawOf(await mailslot.send('support+hidden@example.com', sent));
  expect(raw.subarray(-sent.length).equals(sent)).toBe(true);
  expect(String(raw.subarray(0, -sent.length))).toMatch(
    /^Return-Path: <sender@example\.org>\r\nReceived: from client\.example\.org \(\[127\.0\.0\.1\]\)\r\n\tby localhost \(Mailslot\) with ESMTP;\r\n\t\w{3}, \d\d \w{3} \d{4} [\d:]{8} \+0000\r\n$/,
  );
});

test.each([
  ['small', message],
  ['large', largeMessage],
])('a %s resend gets the first id and makes no event, even when both come at once', async (_size, make) => {
  const [sent, files] = [make(), storedFiles().length];
  const ids = [
    ...(await Promise.all([mailslot.send(TO, sent), mailslot.send(TO, sent)])),
    await mailslot.send(TO, sent),
  ];
  expect(new Set(ids).size).toBe(1);
  await receiver.first(await mailslot.send(TO));
  expect(
    (await processed(mailslot, ids[0]!)) && (await mailslot.api('GET', `/v1/deliveries?emailId=${ids[0]}`)).data,
  ).toHaveLength(1);
  expect(storedFiles().length - files).toBe(make === message ? 0 : 1);
});

test('nothing else is a duplicate: no Message-ID, other bytes, another envelope, or a day later', async () => {
  const anonymous = message({ headers: { 'Message-ID': undefined }, text: 'Message-ID: <in-the-body@example.org>' });
  const sent = message();
  const ids = [
    await mailslot.send(TO, anonymous),
    await mailslot.send(TO, anonymous),
    await mailslot.send(TO, `${sent}More.\r\n`),
    await mailslot.send('support+other@example.com', sent),
    await mailslot.send(TO, sent, { from: 'other@example.org' }),
    await mailslot.send(TO, sent),
  ];
  await mailslot.sql(`UPDATE email SET received_at = now() - interval '24 hours 1 minute' WHERE id = $1`, [ids.at(-1)]);
  ids.push(await mailslot.send(TO, sent));
  expect(new Set(ids).size).toBe(7);
  expect(await mailslot.send(TO, sent)).toBe(ids.at(-1));
});

test('a message of the size limit is taken, and one byte more is a 552 that leaves nothing behind', async () => {
  const smtp = await dialogue();
  const ofSize = (size: number) =>
    `${'Subject: Big\r\n\r\n'.padEnd(size - 2, `${'x'.repeat(62)}\r\n`).replace(/\r$/, 'x')}\r\n`;
  expect((await smtp.send(FROM, TO, ofSize(LIMIT))).code).toBe(250);
  const before = [await storedCount(), storedFiles()];
  expect((await smtp.send(FROM, TO, ofSize(LIMIT + 1))).text).toMatch(/^552 5\.3\.4 /);
  expect(await lastRefusal()).toMatchObject({ reason: 'too_large', recipient: TO });
  expect((await smtp.command(`MAIL FROM:<big@example.org> SIZE=${LIMIT + 1}`)).text).toMatch(/^552 5\.3\.4 /);
  expect(await lastRefusal()).toMatchObject({ reason: 'too_large', mailFrom: 'big@example.org' });
  expect([await storedCount(), storedFiles()]).toEqual(before);
});

test('a client that hangs up in the middle of DATA leaves nothing behind', async () => {
  const [count, files] = [await storedCount(), storedFiles().length];
  const smtp = await dialogue();
  await smtp.begin(FROM, TO);
  smtp.write(largeMessage());
  await until('the file to be begun', () => storedFiles().length > files);
  smtp.close();
  await until('the file to be removed', () => storedFiles().length === files);
  expect(await storedCount()).toBe(count);
});

test('after 100 recipients the rest get 452, and the message goes to the hundred', async () => {
  const smtp = await dialogue();
  await smtp.command(`MAIL FROM:<${FROM}>`);
  const replies = [];
  for (let n = 0; n < 102; n++)
    replies.push((await smtp.command(`RCPT TO:<support+${n}@example.com>`)).text.slice(0, 9));
  expect(replies).toEqual([...Array(100).fill('250 2.1.5'), '452 4.5.3', '452 4.5.3']);
  await smtp.command('DATA');
  smtp.write(toData(message()));
  expect((await receiver.first(idIn(await smtp.read()))).json.data.email.envelope.to).toHaveLength(100);
});

test('one address gets 50 connections and then 421, while loopback and other addresses go on', async () => {
  const many = (count: number, options = {}) =>
    Promise.all(Array.from({ length: count }, () => dialogue({ ehlo: false, ...options })));
  const open = await many(50, proxied('192.0.2.7'));
  expect(new Set(open.map(({ greeting }) => greeting.code))).toEqual(new Set([220]));
  expect((await dialogue(proxied('192.0.2.7'))).greeting.text).toMatch(/^421 4\.7\.0 /);
  expect((await dialogue(proxied('192.0.2.8'))).greeting.code).toBe(220);
  expect(new Set((await many(60)).map(({ greeting }) => greeting.code))).toEqual(new Set([220]));
  open[0]!.close();
  await until('a place to come free', async () => (await dialogue(proxied('192.0.2.7'))).greeting.code === 220);
});

test("a PROXY header gives the client's address, but only from a trusted proxy", async () => {
  const id = idIn(await (await dialogue(proxied('192.0.2.33'))).send(FROM, TO, message()));
  expect((await receiver.first(id)).json.data.email).toMatchObject({
    source: { ip: '192.0.2.33' },
    authentication: { spf: { result: 'fail' } },
  });
  expect((await (await dialogue()).command(proxied('192.0.2.33').preamble.trim())).code).toBe(500);
});

test('with no room on the disk for a message of the largest size, senders get 452', async () => {
  const preload = path.join(mailslot.dataDir, 'full-disk.cjs');
  // Filling a real disk takes privileges, and the fault tests do it. Here the system call tells of a full one.
  fs.writeFileSync(
    preload,
    `require('fs').promises.statfs = async () => ({ bavail: 10, bsize: 4096 }); require('module').syncBuiltinESMExports();`,
  );
  await mailslot.restart({ NODE_OPTIONS: `--require ${preload}` });
  expect((await (await dialogue()).begin(FROM, TO)).text).toMatch(/^452 4\.3\.1 /);
  expect((await lastRefusal()).reason).toBe('low_disk');
});
