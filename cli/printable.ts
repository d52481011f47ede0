const STEERS_THE_TERMINAL = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Text from outside as one harmless line: what could steer a terminal is spelled out, in a way that JSON reads back. */
export const printable = (text: string) =>
  text.replace(STEERS_THE_TERMINAL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
