const shared = globalThis as Record<symbol, unknown>;

/** A value made on first use, once for the process, although Next.js loads a module once for each of its bundles. */
export function singleton<T>(name: string, create: () => T) {
  const key = Symbol.for(`mailslot.${name}`);
  return Object.assign(() => (shared[key] ??= create()) as T, {
    /** Forgets the value and returns it, if one was made. */
    take() {
      const value = shared[key] as T | undefined;
      shared[key] = undefined;
      return value;
    },
  });
}
