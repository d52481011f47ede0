/** PostgreSQL counts microseconds from here. */
const EPOCH_2000 = Date.UTC(2000, 0, 1);

interface ColumnType<Value> {
  /** The type in which it travels, and that type's id in `pg_type`. */
  sentAs: string;
  oid: number;
  cast?: string;
  /** A string stands for its UTF-8 bytes. */
  encode(value: Value): string | Buffer;
}

function fixedSize(bytes: number, write: (buffer: Buffer) => void): Buffer {
  const buffer = Buffer.allocUnsafe(bytes);
  write(buffer);
  return buffer;
}

/** A tsvector's entries as one string, which passes between processes for the price of a copy. */
export interface PackedWords {
  count: number;
  entries: string;
}

/** Each of the distinct words ends in NUL, and then has two bytes for its number of positions, which is none. */
export const packWords = (words: string[]): PackedWords => ({
  count: words.length,
  entries: words.length ? `${words.join('\0\0\0')}\0\0\0` : '',
});

const text: ColumnType<string> = { sentAs: 'text', oid: 25, encode: (value) => value };

/** Each type's binary form, as its `recv` function in PostgreSQL reads it. */
export const column = {
  text,
  uuid: { ...text, cast: 'uuid' },
  textList: {
    ...text,
    cast: 'text[]',
    encode: (list: string[]) => `{${list.map((item) => `"${item.replace(/["\\]/g, '\\$&')}"`).join()}}`,
  },
  integer: { sentAs: 'int4', oid: 23, encode: (value: number) => fixedSize(4, (to) => to.writeInt32BE(value)) },
  time: {
    sentAs: 'timestamptz',
    oid: 1184,
    encode: (value: Date) => fixedSize(8, (to) => to.writeBigInt64BE(BigInt(value.getTime() - EPOCH_2000) * 1000n)),
  },
  json: { sentAs: 'json', oid: 114, encode: (value: unknown) => JSON.stringify(value) },
  jsonText: { sentAs: 'json', oid: 114, encode: (value: string) => value },
  bytes: { sentAs: 'bytea', oid: 17, encode: (value: Buffer) => value },
  tsvector: {
    sentAs: 'tsvector',
    oid: 3614,
    encode(packs: PackedWords[]) {
      // The first four bytes make room for the count.
      const encoded = Buffer.from(`size${packs.map(({ entries }) => entries).join('')}`);
      encoded.writeInt32BE(packs.reduce((sum, { count }) => sum + count, 0));
      return encoded;
    },
  },
};

/** A one-dimensional array: its header, then each element after its length, which is -1 for NULL. */
function encodeArray(oid: number, elements: (string | Buffer | undefined)[]): Buffer {
  let size = 20;
  for (const element of elements) size += 4 + (element ? Buffer.byteLength(element) : 0);
  const array = Buffer.allocUnsafe(size);
  let at = 0;
  for (const field of [1, 0, oid, elements.length, 1]) at = array.writeInt32BE(field, at);
  for (const element of elements) {
    const length = typeof element === 'string' ? array.write(element, at + 4) : element?.copy(array, at + 4);
    at = array.writeInt32BE(length ?? -1, at) + (length ?? 0);
  }
  return array;
}

type Columns<Row> = { [Name in keyof Row]?: ColumnType<NonNullable<Row[Name]>> };

/**
 * Many rows as a statement's parameters, one binary array for each column, starting at `$firstParameter`.
 * As JSON, they would cost PostgreSQL more to take apart than to store.
 */
export function batchRows<Row>(columns: Columns<Row>, firstParameter = 1) {
  const entries = Object.entries(columns) as [keyof Row & string, ColumnType<unknown>][];
  const selected = entries.map(
    ([name, { sentAs, cast = sentAs }], index) =>
      `unnest($${firstParameter + index}::${sentAs}[])::${cast} AS "${name}"`,
  );
  return {
    select: `SELECT ${selected.join(', ')}`,
    nextParameter: firstParameter + entries.length,
    values: (rows: Row[]) =>
      entries.map(([name, { oid, encode }]) =>
        encodeArray(
          oid,
          rows.map(({ [name]: value }) => (value === null || value === undefined ? undefined : encode(value))),
        ),
      ),
  };
}
