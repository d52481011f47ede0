'use client';

import { CalendarDays } from 'lucide-react';
import { createParser } from 'nuqs';
import { Popover } from 'radix-ui';
import { useState, type SubmitEvent } from 'react';
import { moment } from '@/lib/contracts/fields';
import { Button } from './button';
import { Field } from './field';
import { Input } from './input';
import { shortTime } from './time';

const HOUR = 3_600_000;
const PRESETS = { 'Last hour': 1, 'Last 24 hours': 24, 'Last 7 days': 7 * 24, 'Last 30 days': 30 * 24 };

const parseAsMoment = createParser({ parse: (text) => moment.safeParse(text).data ?? null, serialize: String });

/** For `useQueryStates`. The URL holds fixed times, so that a shared link shows the same rows tomorrow. */
export const periodParsers = { since: parseAsMoment, until: parseAsMoment };

interface Period {
  since: string | null;
  until: string | null;
}

const hoursAgo = (hours: number) => new Date(Date.now() - hours * HOUR).toISOString();

function toLocalInput(time: string | null) {
  if (!time) return '';
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function describe({ since, until }: Period) {
  const [from, to] = [since, until].map((time) => time && shortTime.format(new Date(time)));
  if (from && to) return `${from} to ${to}`;
  return (from && `Since ${from}`) || (to && `Before ${to}`) || 'Any time';
}

interface PeriodFilterProps {
  value: Period;
  onChange: (period: Period) => void;
  withoutEnd?: boolean;
}

function ExactPeriod({ value, onChange, withoutEnd }: PeriodFilterProps) {
  const [error, setError] = useState<string>();

  function apply(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const read = (name: string) => (form.get(name) ? new Date(String(form.get(name))).toISOString() : null);
    const [since, until] = [read('since'), read('until')];
    if (since && until && until <= since) setError('Choose an end that is after the start.');
    else onChange({ since, until });
  }

  const input = (name: keyof Period) => (
    <Input type="datetime-local" name={name} max="9999-12-30T00:00" defaultValue={toLocalInput(value[name])} />
  );
  return (
    <form onSubmit={apply} className="-mx-1 mt-1 grid gap-3 border-t px-3 pt-3 pb-2">
      <Field label="From">{input('since')}</Field>
      {!withoutEnd && (
        <Field label="Until" error={error}>
          {input('until')}
        </Field>
      )}
      <Button type="submit">Apply</Button>
    </form>
  );
}

export function PeriodFilter({ value, onChange, withoutEnd }: PeriodFilterProps) {
  const [open, setOpen] = useState(false);
  function choose(period: Period) {
    onChange(period);
    setOpen(false);
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button className="font-normal">
          <CalendarDays className="text-muted" /> {describe(value)}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Period"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-40 grid w-64 animate-appear rounded-lg border bg-surface p-1 shadow-lg dark:border-line-strong"
        >
          {Object.entries({ 'Any time': 0, ...PRESETS }).map(([label, hours]) => (
            <Button
              key={label}
              variant="ghost"
              onClick={() => choose({ since: hours ? hoursAgo(hours) : null, until: null })}
              className="justify-start px-2 font-normal text-ink -outline-offset-2"
            >
              {label}
            </Button>
          ))}
          <ExactPeriod value={value} onChange={choose} withoutEnd={withoutEnd} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
