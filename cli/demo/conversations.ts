import { landscapePng, ordersCsv, pdf } from './files';
import { SALES, SUPPORT, type Letter } from './letter';

const MAYA = 'Maya Okafor <maya@fernway.example>';
const [FIRST, ANSWER, SECOND] = ['<print-1@fernway.example>', '<print-2@example.com>', '<print-3@fernway.example>'];

export const thread = (): Letter[] => [
  {
    from: MAYA,
    to: SUPPORT,
    messageId: FIRST,
    subject: 'The print in order 20388 is the wrong one',
    text: 'Hello,\n\nI ordered "Evening Hills" (below), but the tube held a map of Lisbon. My receipt is attached.\n\nIt is a present for the 14th. Can the right one reach me by then?\n\nMaya\n',
    html: `<div style="font: 15px/1.5 sans-serif"><p>Hello,</p>
<p>I ordered <b>Evening Hills</b>, but the tube held a map of Lisbon. This is the one I meant:</p>
<p><img src="cid:hills@fernway.example" width="520" alt="Evening Hills" style="max-width: 100%; border-radius: 6px"></p>
<p>My receipt is attached. It is a present for the 14th. Can the right one reach me by then?</p>
<p>Maya<br><span style="color: #777">Fernway Timber</span></p></div>`,
    attachments: [
      { filename: 'evening-hills.png', cid: 'hills@fernway.example', content: landscapePng() },
      { filename: 'receipt-20388.pdf', content: pdf(['Receipt for order 20388', '1 x Evening Hills', 'EUR 48.00']) },
    ],
  },
  {
    from: MAYA,
    to: 'support+20388@example.com',
    messageId: SECOND,
    inReplyTo: ANSWER,
    references: [FIRST, ANSWER],
    subject: 'Re: The print in order 20388 is the wrong one',
    text: 'Tuesday is fine, thank you. Shall I send the map back?\n\n-- \nMaya Okafor\nFernway Timber\n\nOn Monday, Support <support@example.com> wrote:\n> We are sorry! The right print leaves today,\n> and should be with you on Tuesday.\n',
  },
  {
    from: 'Sam Whitlock <sam@fernway.example>',
    to: SUPPORT,
    cc: MAYA,
    envelope: { from: 'sam@fernway.example', to: SUPPORT },
    inReplyTo: SECOND,
    references: [FIRST, ANSWER, SECOND],
    subject: 'Re: The print in order 20388 is the wrong one',
    text: 'Maya is away that day, so please put my name on the parcel.\n\nSam\n\nSent from my phone\n\n> Tuesday is fine, thank you. Shall I send the map back?\n',
  },
];

export const fromAbroad = (): Letter[] => [
  {
    from: 'Jürgen Möller <j.moeller@nordlicht.example>',
    to: SUPPORT,
    subject: 'Rückfrage zur Lieferung nach Österreich',
    text: 'Guten Tag,\n\nliefern Sie den großen Esstisch auch nach Graz, und wie hoch wären die Gebühren?\n\nMit freundlichen Grüßen\nJürgen Möller\n',
  },
  {
    from: 'Élodie Marchand <elodie@atelier-lune.example>',
    to: SUPPORT,
    subject: 'Étagère abîmée à la réception',
    text: 'Bonjour,\n\nL’étagère est arrivée avec un coin fendu. Le constat du livreur est en pièce jointe.\n\nBien à vous,\nÉlodie\n',
    attachments: [{ filename: 'constat de dégâts.pdf', content: pdf(['Constat', 'Colis 2 sur 3 : coin fendu']) }],
  },
  {
    from: '佐藤 美咲 <misaki@sakura-shoten.example>',
    to: SUPPORT,
    subject: '注文20402の配送日について',
    text: 'お世話になっております。\n\n注文20402の配送日を来週の金曜日に変更できますでしょうか。\n\nよろしくお願いいたします。\n佐藤\n',
  },
  {
    from: 'ليلى منصور <layla@homemail.example>',
    to: SUPPORT,
    subject: 'استفسار عن موعد التوصيل',
    html: '<div dir="rtl"><p>مرحباً،</p><p>متى يصل طلبي رقم 20397؟ شكراً لكم.</p><p>ليلى</p></div>',
  },
  {
    from: 'Lucía Ortega <lucia@example.org>',
    to: [SUPPORT, SALES],
    subject: '¿Tienen catálogo para hoteles? 🏨',
    text: 'Hola:\n\nAbrimos un hotel de 18 habitaciones en otoño y nos gustaría recibir su catálogo.\n\nUn saludo,\nLucía\n',
  },
];

export const largeExport = (): Letter => ({
  from: 'Diego Fuentes <diego@paperworks.example>',
  to: SUPPORT,
  subject: 'Our order history does not add up, and the export has rows that we cannot find anywhere in our own books',
  text: 'Hello,\n\nThe whole export is attached. Could you look at everything after row 40,000?\n\nDiego\n',
  attachments: [{ filename: 'orders.csv', content: ordersCsv(60_000) }],
});
