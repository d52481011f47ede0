// A folder and a bucket have the same layout, so any tool that copies files can move one into the other.

export const MARK_NAME = 'mailslot-store-id';

/** The first three digits of an id change every 17 hours. */
export const blobName = (key: string) => `${key.slice(0, 3)}/${key}.eml`;

/** The keys of those names that `blobName` could have made. */
export const keysAmong = (names: string[]) =>
  names.flatMap((name) => /^(\w{3})\/(\1[0-9a-z]{11})\.eml$/.exec(name)?.[2] ?? []);
