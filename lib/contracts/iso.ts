/** A time as the API spells it. */
export const isoOrNull = (time: Date | null | undefined) => time?.toISOString() ?? null;
