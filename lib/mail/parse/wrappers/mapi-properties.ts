import { type ByteReader, MalformedError } from './byte-reader';

/** MS-OXCDATA section 2.11.1. */
export const PROPERTY_TYPE = { integer: 0x03, object: 0x0d, string8: 0x1e, unicode: 0x1f, binary: 0x102 };
const VARIABLE_TYPES = [PROPERTY_TYPE.object, PROPERTY_TYPE.string8, PROPERTY_TYPE.unicode, PROPERTY_TYPE.binary];
const EIGHT_BYTE_TYPES = [0x05, 0x06, 0x07, 0x14, 0x40];
const GUID_TYPE = 0x48;
export const GUID_BYTES = 16;
const MULTIPLE_VALUES = 0x1000;
const FIRST_NAMED_ID = 0x8000;

export interface PropertyValue {
  id: number;
  type: number;
  length: number;
}

const padded = (length: number) => Math.ceil(length / 4) * 4;

/** MS-OXTNEF section 2.1.3.4. At each value, the caller may read it from `reader`; what it leaves is skipped. */
export async function* readProperties(reader: ByteReader, end: number): AsyncIterable<PropertyValue> {
  for (let properties = await reader.uint32(); properties > 0; properties--) {
    const tag = await reader.uint32();
    const id = tag >>> 16;
    const type = tag & 0xffff & ~MULTIPLE_VALUES;
    if (id >= FIRST_NAMED_ID) {
      await reader.read(GUID_BYTES);
      const hasTextName = await reader.uint32();
      const numberOrLength = await reader.uint32();
      if (hasTextName) await reader.skipTo(reader.offset + padded(numberOrLength));
    }
    const isVariable = VARIABLE_TYPES.includes(type);
    const fixedLength = type === GUID_TYPE ? GUID_BYTES : EIGHT_BYTE_TYPES.includes(type) ? 8 : 4;
    for (let values = isVariable || tag & MULTIPLE_VALUES ? await reader.uint32() : 1; values > 0; values--) {
      const length = isVariable ? await reader.uint32() : fixedLength;
      const start = reader.offset;
      if (start + length > end) throw new MalformedError();
      yield { id, type, length };
      await reader.skipTo(Math.min(start + padded(length), end));
    }
  }
}
