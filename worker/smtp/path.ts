const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
/** Looser than RFC 5321 section 4.1.2, as Postfix is: devices send `a..b@`, a lone quote, or `root` with no domain. */
const MAILBOX = `(?:(?:${QUOTED}|[^\\s"@<>])+|[^\\s@<>]+)(?:@[^\\s@<>]+)?`;
/** To be accepted and ignored (RFC 5321 appendix C). */
const SOURCE_ROUTE = /@[^\s,:@]+(?:,@[^\s,:@]+)*:/.source;
/** Scanners and scripts leave out the angle brackets, which Postfix and Exim forgive. */
const COMMAND = new RegExp(`^([^:]*):\\s*(?:<(?:${SOURCE_ROUTE})?(${MAILBOX})?>|(${MAILBOX}))(\\s.*)?$`, 's');
/** Controls would break out of a header or a log line, and invisible characters let one address pose as another. */
const UNSAFE = /[\p{Cc}\u200b\u2028\u2029\u2060\ufeff]/u;

/** Takes MAIL or RCPT apart. The address is as it was sent, and empty for the null sender. */
export function splitPathCommand(command: string): { verb: string; address: string; parameters: string } | undefined {
  const [, verb, bracketed, bare, parameters = ''] = COMMAND.exec(command) ?? [];
  const address = bracketed ?? bare ?? '';
  // With neither brackets nor a domain, `MAIL FROM: SIZE=1` would have a sender.
  if (verb === undefined || UNSAFE.test(address) || (bare && /^[^@]*=[^@]*$/.test(bare))) return undefined;
  return { verb, address, parameters };
}

/** What stands where the address should, in a command that may be malformed. */
export function writtenAddress(command: string): string {
  const written = command.replace(/^\w+\s*(?:from|to)?\s*:?\s*/i, '');
  return splitPathCommand(command)?.address ?? /^<(.*)>/s.exec(written)?.[1] ?? written;
}
