import { withoutBidiControls } from '@/lib/client/format';
import { cn } from './cn';

/** Words from an email or a receiver: they cannot reorder the text around them or widen the page. */
export function Untrusted({ children, className }: { children: string; className?: string }) {
  return <bdi className={cn('wrap-anywhere', className)}>{withoutBidiControls(children)}</bdi>;
}
