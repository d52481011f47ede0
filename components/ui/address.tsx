import { withoutBidiControls } from '@/lib/client/format';
import { shownAddress } from '@/lib/client/shown-address';
import { Untrusted } from './untrusted';

/** An address from mail. Where its domain is shown in the other spelling, pointing at it gives the one that was sent. */
export function Address({ children: address, className }: { children: string; className?: string }) {
  const shown = shownAddress(address);
  const text = <Untrusted className={className}>{shown}</Untrusted>;
  return shown === address ? text : <span title={`Sent as ${withoutBidiControls(address)}`}>{text}</span>;
}
