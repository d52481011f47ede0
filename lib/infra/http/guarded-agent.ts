import type { LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { TLSSocket } from 'node:tls';
import { Agent, buildConnector } from 'undici';
import { inNetworks } from '@/lib/infra/networks';
import { addressRefusal } from '@/lib/webhook/address-policy';

interface Guard {
  allowedNetworks: string[];
  resolve(hostname: string): Promise<LookupAddress[]>;
}

const CONNECT_TIMEOUT_MS = 30_000;

const blocked = (message: string) => Object.assign(new Error(message), { code: 'blocked_address' });

/** The check sits inside the connection's own look-up, so that the address that is judged is the one that is used. */
function guardedConnector(protocol: string, { allowedNetworks, resolve }: Guard): buildConnector.connector {
  const refusal = (address: string) => addressRefusal(address, protocol, (ip) => inNetworks(ip, allowedNetworks));

  const lookup: LookupFunction = (hostname, _options, callback) => {
    resolve(hostname).then(
      (found) => {
        const usable = found.filter(({ address }) => !refusal(address));
        callback(usable.length ? null : blocked(refusal(found[0]?.address ?? hostname) ?? ''), usable);
      },
      (error: Error) => callback(error, []),
    );
  };
  // With autoSelectFamily, Node asks the look-up for all addresses.
  const connect = buildConnector({ lookup, autoSelectFamily: true, timeout: CONNECT_TIMEOUT_MS, allowH2: false });

  return (options, callback) => {
    // Node skips the look-up for an IP literal.
    const refused = isIP(options.hostname) ? refusal(options.hostname) : undefined;
    if (refused) return queueMicrotask(() => callback(blocked(refused), null));

    let validTo: string | undefined;
    const socket: unknown = connect(options, (...result) => {
      if (result[0] && validTo && Date.parse(validTo) < Date.now())
        Object.assign(result[0], { detail: new Date(validTo).toISOString().slice(0, 10) });
      callback(...result);
    });
    // Node drops the certificate when it refuses it, and its error has no date.
    if (socket instanceof TLSSocket)
      socket.prependOnceListener('secure', () => (validTo = socket.getPeerCertificate().valid_to));
  };
}

/** A keep-alive HTTP client that connects only where the address policy allows. It never follows a redirect. */
export function createGuardedAgent(guard: Guard): Agent {
  const secure = guardedConnector('https:', guard);
  const plain = guardedConnector('http:', guard);
  return new Agent({
    connect: (options, callback) => (options.protocol === 'https:' ? secure : plain)(options, callback),
    // Each exchange has one deadline of its own.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}
