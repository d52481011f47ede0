import { once } from 'node:events';
import net from 'node:net';
import { config } from '@/lib/infra/config';
import type { Role } from './roles';

/** Throws a line that names the setting to change, if the role could not listen where it is told to. */
export async function checkPort(role: Role): Promise<void> {
  const { port, bind, portSetting, bindSetting } =
    role === 'web'
      ? { ...config().web, portSetting: 'PORT', bindSetting: 'MAILSLOT_WEB_BIND' }
      : { ...config().smtp, portSetting: 'MAILSLOT_SMTP_PORT', bindSetting: 'MAILSLOT_SMTP_BIND' };
  const server = net.createServer((early) => early.destroy());
  try {
    await once(server.listen(port, bind), 'listening');
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const explanations: Record<string, string> = {
      EADDRINUSE: `${portSetting} ${port} is taken: stop the program that uses it, or choose another port.`,
      EACCES: `${portSetting} ${port} needs root or CAP_NET_BIND_SERVICE: grant that, or choose a port above 1023.`,
      EADDRNOTAVAIL: `${bindSetting} ${bind} is not an address of this machine.`,
    };
    throw new Error(explanations[code] ?? `${bindSetting} and ${portSetting} cannot be used: ${message}.`, { cause });
  }
  await once(server.close(), 'close');
}
