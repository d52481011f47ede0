import { readEnvironment } from '@/lib/infra/config/environment';
import { parseSettings } from '@/lib/infra/config/settings';

/** The ports that `start` would use, whatever the other settings are: a shell may hold another app's DATABASE_URL. */
export function usualPorts(): { web: number; smtp: number } {
  const { PORT, MAILSLOT_SMTP_PORT } = readEnvironment();
  const settings = parseSettings({ PORT, MAILSLOT_SMTP_PORT });
  return { web: settings.PORT, smtp: settings.MAILSLOT_SMTP_PORT };
}
