import { Figure } from '@/components/ui/figures';
import { formatDuration } from '@/lib/client/format';
import type { Stats } from '@/lib/contracts/overview';

export function DeliveryTimeFigure({ totals }: { totals?: Stats['totals'] }) {
  const { p50Ms, p95Ms } = totals ?? {};
  return (
    <Figure
      name="Typical delivery time"
      note={p95Ms ? `95% within ${formatDuration(p95Ms)}` : 'From arrival to success'}
    >
      {p50Ms ? formatDuration(p50Ms) : '–'}
    </Figure>
  );
}
