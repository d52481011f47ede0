// RFC 6761 section 6.2: .test is nobody's, so this address can take no real mail from anyone.
export const TEST_ADDRESS = 'hello@mailslot.test';
export const TEST_SENDER = 'guide@mailslot.test';

/** `subject` and `text` are our own, and plain ASCII. */
export function testEmail(subject: string, text: string): File {
  const lines = [
    `From: Mailslot guide <${TEST_SENDER}>`,
    `To: ${TEST_ADDRESS}`,
    `Subject: ${subject}`,
    `Date: ${new Date().toUTCString().replace('GMT', '+0000')}`,
    `Message-ID: <${crypto.getRandomValues(new Uint32Array(3)).join('.')}@mailslot.test>`,
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=us-ascii',
    '',
    text,
    '',
  ];
  return new File([lines.join('\r\n')], 'test.eml', { type: 'message/rfc822' });
}
