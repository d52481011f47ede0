const UNITS = ['B', 'KB', 'MB', 'GB'];

function format(bytes: number, digitsFor: (value: number) => number, roundingMode?: 'floor') {
  const power = UNITS.findLastIndex((_unit, index) => index === 0 || bytes >= 1024 ** index);
  const value = bytes / 1024 ** power;
  return `${value.toLocaleString('en', { maximumFractionDigits: digitsFor(value), roundingMode })} ${UNITS[power]}`;
}

/** "512 B", "1.5 KB", "40 MB". */
export const formatBytes = (bytes: number) => format(bytes, (value) => (value < 10 ? 1 : 0));

/** Rounded down, so that whatever is over the limit is also over what is said of it. */
export const formatLimit = (bytes: number) => format(bytes, () => 1, 'floor');
