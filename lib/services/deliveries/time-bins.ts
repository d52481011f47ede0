// Delivery times are counted in classes half a doubling wide, from which percentiles are read to within a fifth.
export const timeBin = (ms: number) => Math.round(2 * Math.log2(Math.max(ms, 1)));

export function percentileMs(bins: { bin: number; count: number }[], fraction: number): number | null {
  let rank = fraction * bins.reduce((sum, { count }) => sum + count, 0);
  const reached = bins.toSorted((a, b) => a.bin - b.bin).find(({ count }) => (rank -= count) <= 0);
  return reached ? Math.round(2 ** (reached.bin / 2)) : null;
}
