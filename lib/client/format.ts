const round = (value: number) => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

/** "240 ms", "1.5 s", "4 min 10 s", "2 h", "3 d 4 h". */
export function formatDuration(ms: number) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${round(ms / 1000)} s`;
  const pair = (large: number, largeUnit: string, small: number, smallUnit: string) =>
    `${Math.floor(large)} ${largeUnit}${small >= 1 ? ` ${Math.floor(small)} ${smallUnit}` : ''}`;
  if (seconds < 3600) return pair(seconds / 60, 'min', seconds % 60, 's');
  if (seconds < 86_400) return pair(seconds / 3600, 'h', (seconds % 3600) / 60, 'min');
  return pair(seconds / 86_400, 'd', (seconds % 86_400) / 3600, 'h');
}

/** Drops the controls that reorder text, with which "invoice\u202Efdp.exe" reads as a PDF. */
export const withoutBidiControls = (text: string) => text.replace(/[\u202A-\u202E\u2066-\u2069]/g, '');
