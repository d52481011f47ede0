const subject = 'Grüße aus Köln';
const text = 'Schöne Grüße, café olé';
const file = Buffer.from('name;straße\xff\xfe', 'latin1');

const lines = [
  'From: sender@example.org',
  'To: support@example.com',
  `Subject: ${subject}`,
  'MIME-Version: 1.0',
  'Content-Type: multipart/mixed; boundary=b',
  '',
  '--b',
  'Content-Type: text/plain; charset=iso-8859-1',
  'Content-Transfer-Encoding: 8bit',
  '',
  text,
  '--b',
  'Content-Type: application/octet-stream',
  'Content-Disposition: attachment; filename=list.csv',
  'Content-Transfer-Encoding: 8bit',
  '',
  file.toString('latin1'),
  '--b--',
  '',
];

/** A message whose subject, text and attachment are unencoded bytes that are not UTF-8. */
export const LATIN_1 = { subject, text, file, bytes: Buffer.from(lines.join('\r\n'), 'latin1') };
