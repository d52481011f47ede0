const SPELLED_OUT: Record<string, string> = {
  url: 'URL',
  includeBody: 'whether the body is included',
  maxInFlight: 'requests at once',
  ratePerSecond: 'rate limit',
  timeoutSeconds: 'timeout',
  removeCredentials: 'credentials',
  paused: 'whether it is paused',
  enabled: 'whether it is on',
  stop: 'whether later routes run',
};

const inWords = (field: string) =>
  SPELLED_OUT[field] ?? field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** `Changed the webhook "Support": URL, retry schedule.` */
export const describeChanges = (what: string, name: string, fields: string[]) =>
  `Changed the ${what} "${name}": ${fields.map(inWords).join(', ')}.`;
