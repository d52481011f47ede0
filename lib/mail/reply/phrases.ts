import { anyOf } from '@/lib/mail/any-of';

/** "-----Original Message-----". Samsung's plain text runs the earlier email on in the same line, and QQ leaves entities in. */
export const ORIGINAL_MESSAGE = new RegExp(
  `^\\*?[-_=]{2,}(?: |&nbsp;)?${anyOf(
    'original(?: message| e?-?mail)?|reply message|replied message|ursprüngliche nachricht|original-?nachricht',
    "message d['’]origine|(?:message|e-?mail) original|mensaje original|mensagem original|messaggio originale",
    'oorspronkelijk bericht|origineel bericht|oprindelig (?:meddelelse|besked)|original meddelelse|opprinnelig melding',
    'ursprungligt meddelande|originalmeddelande|alkuperäinen viesti|oryginalna wiadomość|wiadomość oryginalna',
    'původní (?:zpráva|e-mail)|исходное сообщение|元のメッセージ|オリジナル ?メッセージ|原始邮件|原始郵件|回复的原邮件|원본 (?:메시지|메일)',
  )}(?: |&nbsp;)?[-_=]{2,}(?:\\*?$|\\p{L}{2,10} ?[:：])`,
  'iu',
);

const FORWARDED = anyOf(
  'forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado|mensagem (?:re)?encaminhada',
  'doorgestuurd bericht|videresendt (?:meddelelse|besked|melding|mail)|vidarebefordrat meddelande|messaggio inoltrato',
  'пересылаемое сообщение|転送(?:された)?メッセージ|转发的?邮件|轉寄的?郵件',
);
const APPLE_FORWARDED = anyOf(
  'begin forwarded message|anfang der weitergeleiteten (?:nachricht|e.mail)|début du message (?:transféré|réexpédié)',
  'inicio del mensaje reenviado|início da mensagem (?:re)?encaminhada|begin doorgestuurd bericht',
  'start på videresendt besked|inizio messaggio inoltrato|転送されたメッセージ|下面是被转发的邮件',
);

/** The line above a forwarded email. */
export const FORWARDED_MESSAGE = new RegExp(`^(?:> ?)?(?:-{2,} ?${FORWARDED} ?-{2,}|${APPLE_FORWARDED} ?[:：])$`, 'i');

/** Outlook marks a forward in its subject only. */
export const FORWARD_SUBJECT = /^(?:\[[^\]]{1,40}\] ?)?(?:fwd?|wg|tr|rv|enc|doorst|vs|vb|転送|转发|轉寄) ?[:：]/i;

/** "My answers are below, in red": the writer has typed into the earlier email. */
export const POINTS_INTO_QUOTE = new RegExp(
  anyOf(
    '\\bsee (?:below|in-?line)|\\b(?:answer|comment|repl[iy]|respon[sd]|note)[^.\\n]{0,40}\\b(?:below|in-?line|in (?:red|blue|green|bold|caps))\\b',
    'siehe unten|(?:antwort|kommentar|anmerkung)[^.\\n]{0,40}\\b(?:unten|im text|in (?:rot|blau))',
    'voir ci-dessous|(?:réponse|commentaire)[^.\\n]{0,40}(?:ci-dessous|dans le texte|en (?:rouge|bleu))',
    '(?:respuesta|resposta|respondo|coment[aá]rio)[^.\\n]{0,40}(?:abajo|abaixo|entre líneas|en (?:rojo|azul)|em (?:vermelho|azul))',
    'zie (?:hier)?onder|(?:antwoord|reactie|opmerking)[^.\\n]{0,40}(?:hieronder|in het (?:rood|blauw))',
    'se nedenfor|(?:svar|kommentar)[^.\\n]{0,40}(?:nedenfor|herunder|med (?:rødt?|blåt?))',
    'インライン|文中に|赤字で|[见見]下[文方面]|[红紅]色?字',
  ),
  'i',
);
