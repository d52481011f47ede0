import { db } from '@/lib/infra/db';

/** Hours that no chart shows any more are added up under the year 1970: the metrics' totals stay whole, and quick to read. */
export const foldStats = () => db().$executeRaw`
  WITH old AS (DELETE FROM stat WHERE hour > 'epoch' AND hour < now() - interval '35 days' RETURNING *)
  INSERT INTO stat (hour, webhook_id, metric, bin, count)
  SELECT 'epoch', webhook_id, metric, bin, sum(count) FROM old GROUP BY 2, 3, 4 ORDER BY 2, 3, 4
  ON CONFLICT (hour, webhook_id, metric, bin) DO UPDATE SET count = stat.count + excluded.count`;
