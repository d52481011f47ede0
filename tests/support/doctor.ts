import type { Finding } from '@/cli/doctor/finding';
import type { Settings } from './command';
import type { Mailslot } from './mailslot';

/** What `mailslot doctor` says of one area, each finding as "status: message fix". */
export async function diagnose(mailslot: Mailslot, area: string, changes?: Settings): Promise<string> {
  const run = mailslot.command(['doctor', '--json'], changes);
  await run.ended;
  const rows: (Finding & { area: string })[] = JSON.parse(run.output());
  const found = rows.filter((row) => row.area === area);
  return found.map(({ status, message, fix = '' }) => `${status}: ${message} ${fix}`).join('\n');
}
