export type Environment = Record<string, string | undefined>;

/** A copy of this process's environment: the source of the settings, and what child processes inherit. */
export function readEnvironment(): Environment {
  return { ...process.env };
}

/** Hands values to libraries that take their settings from the environment only. */
export function exportToEnvironment(values: Record<string, string>): void {
  Object.assign(process.env, values);
}
