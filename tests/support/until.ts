import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/** Asks `check` again and again until it gives something truthy, and resolves to that. */
export async function until<T>(what: string, check: () => T | Promise<T>, seconds = 20): Promise<Truthy<T>> {
  const deadline = performance.now() + seconds * 1000;
  for (let pause = 10; ; pause = Math.min(pause * 1.5, 100)) {
    const value = await check();
    if (value) return value as Truthy<T>;
    if (performance.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}.`);
    await sleep(pause);
  }
}
