import { config } from '@/lib/infra/config';
import { probeRspamd } from '@/lib/infra/rspamd';
import { causeOf, ok, PATIENCE_MS, warning, type Finding } from './finding';

export async function checkRspamd(): Promise<Finding[]> {
  const { rspamdUrl } = config();
  if (!rspamdUrl) return [];
  try {
    await probeRspamd(rspamdUrl, PATIENCE_MS);
    return [ok('rspamd gives verdicts.')];
  } catch (error) {
    const fix = 'See its log, and that MAILSLOT_RSPAMD_URL names its normal worker, usually on port 11333.';
    return [warning(`${causeOf(error)}. The built-in spam check is used meanwhile.`, fix)];
  }
}
