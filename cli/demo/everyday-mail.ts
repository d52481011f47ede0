import { pdf } from './files';
import { BILLING, SALES, SUPPORT, type Letter } from './letter';

const CUSTOMERS = [
  'Maya Okafor <maya@fernway.example>',
  'Tom Lindqvist <tom.lindqvist@homemail.example>',
  'Priya Raman <priya@example.org>',
  'Diego Fuentes <diego@paperworks.example>',
  'Hannah Weiss <h.weiss@nordlicht.example>',
  'Noor Haddad <noor@homemail.example>',
  'Camille Roy <camille@atelier-lune.example>',
  'Sam Whitlock <sam@fernway.example>',
  'Ewa Zielińska <ewa@example.org>',
  'Kwame Mensah <kwame@homemail.example>',
  'Isla Brennan <isla@paperworks.example>',
];

/** `#` stands for a number. The two lists' lengths share no factor, so that every pairing comes up. */
const TOPICS = [
  [SUPPORT, 'Where is order #?', 'The tracking page has said "label created" since Monday. Has it left you yet?'],
  [SUPPORT, 'Change of address for order #', 'We move on Friday. Could it go to 14 Mill Lane instead?'],
  [SUPPORT, 'Password reset link has expired', 'I clicked it within a minute, twice, and it says it is too old.'],
  [SUPPORT, 'Refund for order #', 'The lamp went back ten days ago, and I see nothing on my card so far.'],
  [
    'ticket-#@example.com',
    'Re: [Ticket #] Missing screws',
    'The spare set came today, and the shelf is up. Thank you!',
  ],
  [SUPPORT, 'Is the oak desk coming back?', 'I would like the 140 cm one. Can you tell me when it is in stock?'],
  [SALES, 'Quote for 25 chairs', 'We are furnishing a new floor in March. Do you have a price for that many?'],
  [SUPPORT, 'Two items missing from order #', 'The box held the frame, but neither of the cushions.'],
  [
    'support+returns@example.com',
    'Return label for order #',
    'The rug is too large for the room. How do I send it back?',
  ],
  [SUPPORT, 'Can I collect order # myself?', 'I pass your warehouse every morning, and would rather not wait in.'],
  [
    SUPPORT,
    'Discount code not accepted',
    'The checkout calls WINTER15 unknown, but your letter says it runs all month.',
  ],
  ['ticket-#@example.com', 'Re: [Ticket #] Delivery window', 'Thursday between 8 and 12 suits us. Ring the top bell.'],
  [SUPPORT, 'How do I care for the walnut top?', 'Is oil or wax better, and how often should I put it on?'],
] as const;

/** The nth of an endless run of ordinary mail. */
export function everydayLetter(n: number): Letter {
  const from = CUSTOMERS[n % CUSTOMERS.length]!;
  const [to, subject, words] = TOPICS[n % TOPICS.length]!;
  const numbered = (text: string) => text.replace('#', String(20_410 + n * 7));
  return { from, to: numbered(to), subject: numbered(subject), text: `Hello,\n\n${words}\n\n${from.split(' ')[0]}\n` };
}

const SUPPLIERS = [
  ['Paperworks', 'paperworks.example'],
  ['Fernway Timber', 'fernway.example'],
  ['Parcels Express', 'parcels.example'],
] as const;

export function invoiceLetter(n: number): Letter {
  const [supplier, domain] = SUPPLIERS[n % SUPPLIERS.length]!;
  const [number, total] = [`INV-${7301 + n * 13}`, `EUR ${(184.5 + n * 97.25).toFixed(2)}`];
  return {
    from: `${supplier} <accounts@${domain}>`,
    to: BILLING,
    subject: `Invoice ${number} from ${supplier}`,
    text: `Invoice ${number} for ${total} is attached. It is due in 30 days.\n\n${supplier}\n`,
    attachments: [{ filename: `${number}.pdf`, content: pdf([supplier, `Invoice ${number}`, `Total: ${total}`]) }],
  };
}
