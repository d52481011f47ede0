import type { Stats } from '@/lib/contracts/overview';

export interface Series {
  key: keyof Stats['totals'];
  name: string;
  colour: string;
}

export const RECEIVED: Series = {
  key: 'received',
  name: 'Received',
  colour: 'color-mix(in oklab, var(--color-muted) 45%, var(--color-surface))',
};
export const OUTCOMES: Series[] = [
  { key: 'delivered', name: 'Delivered', colour: 'var(--color-accent)' },
  { key: 'failed', name: 'Failed, not mended', colour: 'var(--color-danger)' },
];
export const TIMES: Series[] = [
  { key: 'p50Ms', name: 'Typical', colour: 'var(--color-accent)' },
  { key: 'p95Ms', name: '95% within', colour: 'var(--color-warning)' },
];
