import { areRelatedDomains, domainOf } from '@/lib/mail/address-domain';
import type { ParsedEmail } from '@/lib/mail/parsed-email';

type Email = Pick<ParsedEmail, 'headers' | 'from' | 'subject' | 'messageId' | 'date' | 'text' | 'attachments'>;

interface Sign {
  points: number;
  reason: string;
  shownBy(email: Email): boolean;
}

/** The string that every spam filter flags, so that the path of spam can be tested. */
const GTUBE = 'XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X';
const PROGRAM = /\.(?:exe|scr|pif|bat|cmd|vbs|vbe|jse|wsf|hta|lnk|cpl|msi)$/i;
const FILTER_HEADER = /^x-(?:spam-flag|spam-status|spam|gm-spam|forefront-antispam-report)$/i;
const FILTER_SAID_SPAM = /^(?:yes|true|1)\b|\bSFV:SPM\b/i;

function nameShowsOtherAddress({ from }: Email): boolean {
  // A name with more in it, such as a group's "ada@example.org via Support", is honest about what it is.
  if (!from?.name || !/^[^\s@]+@[^\s@]+$/.test(from.name)) return false;
  const shown = domainOf(from.name.replace(/['">]$/, ''));
  return shown !== undefined && shown.includes('.') && !areRelatedDomains(shown, domainOf(from.address));
}

export const SIGNS = {
  testString: {
    points: 100,
    reason: 'The body holds GTUBE, the test string for spam filters',
    shownBy: ({ text }) => text.includes(GTUBE),
  },
  // A sender can forge such a header only to its own harm. "Not spam" is never believed.
  flaggedBefore: {
    points: 3,
    reason: 'A filter that the email passed earlier marked it as spam',
    shownBy: ({ headers }) =>
      headers.some(({ name, value }) => FILTER_HEADER.test(name) && FILTER_SAID_SPAM.test(value)),
  },
  program: {
    points: 2.5,
    reason: 'An attachment is a Windows program or script',
    shownBy: ({ attachments }) => attachments.some(({ fileName }) => PROGRAM.test(fileName ?? '')),
  },
  misleadingName: {
    points: 2,
    reason: "The sender's name is an address at another domain than the real one",
    shownBy: nameShowsOtherAddress,
  },
  noFrom: { points: 2, reason: 'There is no From address', shownBy: ({ from }) => !from },
  noMessageId: { points: 0.7, reason: 'There is no Message-ID', shownBy: ({ messageId }) => !messageId },
  noDate: { points: 0.5, reason: 'The Date is missing or unreadable', shownBy: ({ date }) => !date },
  shouting: {
    points: 0.5,
    reason: 'The subject is all in capitals',
    shownBy: ({ subject = '' }) => !/[\p{Ll}\p{Lo}]/u.test(subject) && subject.replace(/\P{Lu}/gu, '').length >= 12,
  },
} satisfies Record<string, Sign>;

/** What the message itself gives away. Plain data, to pass from the reader. */
export interface SpamEvidence {
  fromDomain?: string;
  signs: (keyof typeof SIGNS)[];
}

const SIGN_NAMES = Object.keys(SIGNS) as SpamEvidence['signs'];

export function spamEvidence(email: Email): SpamEvidence {
  return {
    fromDomain: email.from && domainOf(email.from.address),
    signs: SIGN_NAMES.filter((name) => SIGNS[name].shownBy(email)),
  };
}
