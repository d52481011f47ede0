import { formatCount } from '@/lib/contracts/counts';
import type { Stats } from '@/lib/contracts/overview';

/** What became of the deliveries that ran out of retries in a period. */
export function describeFailures({ failed, mended }: Stats['totals']): string {
  if (!failed) return 'None failed';
  if (!mended) return `${formatCount(failed)} ran out of retries`;
  return `${formatCount(failed)} failed, ${mended < failed ? formatCount(mended) : failed === 1 ? 'and was' : 'all'} mended since`;
}
