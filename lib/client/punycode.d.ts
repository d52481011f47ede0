// The package has no types. Browsers can spell a domain in ASCII, but not back.
declare module 'punycode.js' {
  const punycode: { toUnicode(domain: string): string };
  export default punycode;
}
