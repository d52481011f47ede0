import { InvalidArgumentError } from 'commander';

/** Reads an option's value. */
export const wholeNumber = (min: number, max: number) => (text: string) => {
  if (/^\s*\d+\s*$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
};
