import { SUPPORT, type Letter } from './letter';
import { SENDING_HOST } from './zone';

/** A delivery status notification, as RFC 3464 lays it out. */
const bounce = () => `From: Mail Delivery System <mailer-daemon@${SENDING_HOST}>
To: ${SUPPORT}
Subject: Undelivered mail: Your order 20371 has shipped
Message-ID: <bounce-20371@${SENDING_HOST}>
Date: ${new Date().toUTCString()}
Auto-Submitted: auto-replied
MIME-Version: 1.0
Content-Type: multipart/report; report-type=delivery-status; boundary=report

--report
Content-Type: text/plain

Your message to t.lindqvist@homemail.example was not delivered: there is no such mailbox.
--report
Content-Type: message/delivery-status

Reporting-MTA: dns; ${SENDING_HOST}

Final-Recipient: rfc822; t.lindqvist@homemail.example
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 No such mailbox
--report--
`;

export const fromMachines = (): Letter[] => [
  {
    from: 'Hannah Weiss <h.weiss@nordlicht.example>',
    to: SUPPORT,
    subject: 'Automatic reply: Your order 20365 has shipped',
    headers: { 'Auto-Submitted': 'auto-replied' },
    text: 'I am out of the office until the 18th, and will answer when I am back.\n',
  },
  { from: `<mailer-daemon@${SENDING_HOST}>`, envelope: { from: '', to: SUPPORT }, raw: bounce() },
  {
    from: 'Parcels Express <no-reply@parcels.example>',
    to: 'orders@shop.example.com',
    subject: 'Collection confirmed: 12 parcels, tomorrow at 15:00',
    headers: { 'Auto-Submitted': 'auto-generated' },
    text: 'Our driver collects 12 parcels from gate B tomorrow at 15:00.\n',
  },
  {
    from: 'The Workshop Letter <editor@letters.example>',
    to: 'hello@example.net',
    subject: 'Five joints that outlast their glue',
    list: { id: 'workshop.letters.example', unsubscribe: 'https://letters.example/leave' },
    html: `<table width="100%" cellpadding="24" style="background: #f4efe6; font: 16px/1.6 Georgia, serif"><tr><td>
<h1 style="color: #26544a; margin: 0">The Workshop Letter</h1>
<p>This week: the drawbored tenon, the sliding dovetail, and three more that hold with no glue at all.</p>
<p><a href="https://letters.example/joints" style="color: #a4501e">Read the whole letter</a></p>
<img src="https://letters.example/opened.gif" width="1" height="1" alt=""></td></tr></table>`,
  },
];

export const unwanted = (): Letter[] => [
  {
    from: 'Account Security <security@bank.example>',
    to: SUPPORT,
    subject: 'URGENT: YOUR ACCOUNT WILL BE CLOSED TODAY',
    html: '<p>We noticed unusual activity. <a href="https://bank.verify-now.example/">Confirm your password</a> now.</p>',
  },
  {
    from: '"accounts@paperworks.example" <win@prizes.example>',
    to: SUPPORT,
    subject: 'Overdue payment, open at once',
    headers: { 'X-Spam-Flag': 'YES' },
    text: 'Run the attached viewer to see your statement.\n',
    attachments: [{ filename: 'statement.pdf.exe', content: 'This is only text.' }],
  },
];

/** To an address whose route is switched off, and to one whose route's condition does not hold. */
export const unrouted = (): Letter[] => [
  {
    from: 'Noor Haddad <noor@homemail.example>',
    to: 'jobs@example.com',
    subject: 'Application: warehouse lead',
    text: 'Hello,\n\nIs the post still open? I have run a team of nine for four years.\n\nNoor Haddad\n',
  },
  {
    from: 'Isla Brennan <isla@paperworks.example>',
    to: 'billing@example.com',
    subject: 'Our bank details stay the same',
    text: 'Hello,\n\nYou asked whether our account has changed. It has not.\n\nIsla\n',
  },
];

export const refused = (): Letter[] => [
  { from: 'Kwame Mensah <kwame@homemail.example>', to: 'suport@example.com', text: 'Did you get my email?' },
  { from: 'Priya Raman <priya@example.org>', to: 'info@example.com', text: 'Are you open on Sundays?' },
  { from: 'Best Leads <offers@bulk.example>', to: SUPPORT, text: 'Ten thousand leads, today only.' },
];
