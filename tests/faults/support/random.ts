import { createCipheriv, hash } from 'node:crypto';

export type Random = ReturnType<typeof seededRandom>;

/** The same key always gives the same numbers and bytes: those of a stream cipher. */
export function seededRandom(key: string) {
  const stream = createCipheriv('aes-256-ctr', hash('sha256', key, 'buffer'), Buffer.alloc(16));
  const bytes = (count: number) => stream.update(Buffer.alloc(count));
  const fraction = () => bytes(4).readUInt32BE() / 2 ** 32;
  /** A whole number from `least` to `most`. */
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  return {
    bytes,
    between,
    chance: (share: number) => fraction() < share,
    pick: <T>(items: T[]) => items[between(0, items.length - 1)]!,
    shuffle: <T>(items: T[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((one, other) => one.place - other.place)
        .map(({ item }) => item),
  };
}
