import { config } from '@/lib/infra/config';
import { hostAndPort } from '@/lib/infra/config/value-types';
import type { Role } from './roles';

/** Tells the person who started Mailslot where to go next. */
export function printBanner(roles: Role[], setupLink?: string): void {
  const { url, web, smtp, dataDir, localMode } = config();
  const listening = localMode ? '' : ` (plain HTTP on ${hostAndPort(web.bind, web.port)})`;
  const lines = [
    roles.includes('web') && `Dashboard  ${url}${listening}`,
    roles.includes('worker') && `SMTP       ${smtp.bind ? hostAndPort(smtp.bind, smtp.port) : `port ${smtp.port}`}`,
    `Data       ${dataDir}`,
    localMode && 'Mode       local: only this machine can connect. Set MAILSLOT_URL to receive real mail.',
  ];
  const table = lines.flatMap((line) => (line ? `  ${line}\n` : [])).join('');
  const invitation = setupLink ? `\nCreate the first admin with this one-time link:\n  ${setupLink}\n` : '';
  console.log(`\nMailslot is ready.\n\n${table}${invitation}`);
}
