const mailFrom = 'sender@example.org';
const recipient = 'support@example.com';

const MESSAGE = `Return-Path: <${mailFrom}>
From: Sample Sender <${mailFrom}>
To: ${recipient}
Subject: A test from Mailslot
Message-ID: <sample@example.org>
Date: Tue, 5 Jan 2027 09:12:31 +0000
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner
Content-Type: text/plain; charset=utf-8

This is a sample. A real email arrives in the same shape.
--inner
Content-Type: text/html; charset=utf-8

<p>This is a <b>sample</b>. A real email arrives in the same shape.</p>
--inner--
--outer
Content-Type: text/csv
Content-Disposition: attachment; filename="order.csv"

item,quantity
envelope,100
--outer--
`;

/** The message of test events. It is never stored, but its links work. */
export const SAMPLE = { id: '00000000sample', mailFrom, recipient, raw: Buffer.from(MESSAGE.replaceAll('\n', '\r\n')) };
