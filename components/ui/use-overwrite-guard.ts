import { hashKey } from '@tanstack/react-query';
import { useRef } from 'react';
import { fieldInWords } from '@/lib/contracts/audit';
import { ApiError } from '@/lib/contracts/errors';

type Fields = Record<string, unknown>;

/** The order of an object's keys does not count. */
const isSame = (one: unknown, other: unknown) => hashKey([one]) === hashKey([other]);

export const whatDiffers = <Wanted extends Fields>(before: Fields, wanted: Wanted) =>
  Object.fromEntries(Object.entries(wanted).filter(([key, value]) => !isSame(value, before[key]))) as Partial<Wanted>;

/** Gives a check that refuses, once, to save a field which someone else has changed since the form was opened. */
export function useOverwriteGuard(opened: Fields) {
  const seen = useRef(opened);
  return (changes: Fields, current: Fields) => {
    const theirs = whatDiffers(seen.current, current);
    const clashes = Object.keys(whatDiffers(current, changes)).filter((field) => field in theirs);
    if (!clashes.length) return;
    seen.current = { ...seen.current, ...Object.fromEntries(clashes.map((field) => [field, current[field]])) };
    throw new ApiError(
      'conflict',
      `Someone else has changed this meanwhile: ${clashes.map(fieldInWords).join(', ')}. Reload to see their change, or save again to replace it.`,
    );
  };
}
