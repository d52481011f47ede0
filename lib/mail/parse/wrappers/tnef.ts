import { decodeText } from '@/lib/mail/parse/charset';
import { type Allowance, LIMIT_PROBLEMS } from '@/lib/mail/parse/limits';
import { ByteReader, MalformedError } from './byte-reader';
import { GUID_BYTES, PROPERTY_TYPE, type PropertyValue, readProperties } from './mapi-properties';

const SIGNATURE = 0x223e9f78;
/** Level, id and length before an attribute's data, and a checksum after it. */
const ATTRIBUTE_FRAME_BYTES = 11;
const MAX_NAME_BYTES = 4096;

/** MS-OXTNEF section 2.1.3.2, without the type in the upper half, which writers disagree on. */
const ATTRIBUTE = {
  body: 0x800c,
  fileData: 0x800f,
  fileTitle: 0x8010,
  fileStart: 0x9002,
  messageProperties: 0x9003,
  fileProperties: 0x9005,
  codePage: 0x9007,
};

/** MS-OXPROPS. */
const PROPERTY = { body: 0x1000, rtf: 0x1009, html: 0x1013, fileData: 0x3701, htmlCodePage: 0x3fde };
const FILE_TEXT_PROPERTIES = new Map<number, 'displayName' | 'longName' | 'mediaType' | 'contentId'>([
  [0x3001, 'displayName'],
  [0x3707, 'longName'],
  [0x370e, 'mediaType'],
  [0x3712, 'contentId'],
]);
const MESSAGE_INTERFACE = Buffer.from('0703020000000000c000000000000046', 'hex');

interface TnefFile {
  title?: string;
  displayName?: string;
  longName?: string;
  mediaType?: string;
  contentId?: string;
  /** An attached Outlook item, itself in TNEF. */
  isMessage?: boolean;
  range?: { start: number; end: number };
}

export interface TnefContents {
  files: TnefFile[];
  plain?: string;
  html?: Buffer;
  htmlCharset?: string;
  compressedRtf?: Buffer;
  isDamaged: boolean;
}

/** Reads Outlook's winmail.dat. Files are passed over and only their positions noted. */
export async function readTnef(bytes: AsyncIterable<Buffer>, size: number, allowance: Allowance) {
  const reader = new ByteReader(bytes);
  const tnef = new TnefReader(reader, allowance);
  try {
    await tnef.readAttributes(size);
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    tnef.contents.isDamaged = true;
  } finally {
    await reader.close();
  }
  return tnef.contents;
}

class TnefReader {
  readonly contents: TnefContents = { files: [], isDamaged: false };
  private charset?: string;

  constructor(
    private readonly reader: ByteReader,
    private readonly allowance: Allowance,
  ) {}

  async readAttributes(size: number): Promise<void> {
    const { reader, contents } = this;
    if ((await reader.read(6)).readUInt32LE() !== SIGNATURE) throw new MalformedError();
    // Gateways leave a line end or padding after the last attribute.
    while (size - reader.offset >= ATTRIBUTE_FRAME_BYTES) {
      const frame = await reader.read(9);
      const id = frame.readUInt16LE(1);
      const length = frame.readUInt32LE(5);
      const end = reader.offset + length;
      if (end > size) throw new MalformedError();
      const file = contents.files.at(-1);

      if (id === ATTRIBUTE.fileStart) {
        if (!this.allowance.take('parts')) return;
        contents.files.push({});
      } else if (id === ATTRIBUTE.codePage) this.charset = `cp${await reader.uint32()}`;
      else if (id === ATTRIBUTE.body) contents.plain = this.decode(await this.readBody(length));
      else if (id === ATTRIBUTE.messageProperties) {
        for await (const value of readProperties(reader, end)) await this.readMessageProperty(value);
      } else if (file && id === ATTRIBUTE.fileTitle) file.title = this.decode(await this.readName(length));
      else if (file && id === ATTRIBUTE.fileData) file.range = { start: reader.offset, end };
      else if (file && id === ATTRIBUTE.fileProperties) {
        for await (const value of readProperties(reader, end)) await this.readFileProperty(value, file);
      }
      await reader.skipTo(Math.min(end + 2, size));
    }
  }

  private async readMessageProperty({ id, type, length }: PropertyValue): Promise<void> {
    const { contents } = this;
    if (id === PROPERTY.body) contents.plain = this.decode(await this.readBody(length), type);
    else if (id === PROPERTY.rtf) contents.compressedRtf = await this.readBody(length);
    else if (id === PROPERTY.htmlCodePage) contents.htmlCharset ??= `cp${await this.reader.uint32()}`;
    else if (id === PROPERTY.html) {
      contents.html = await this.readBody(length);
      if (type === PROPERTY_TYPE.unicode) contents.htmlCharset = 'utf-16le';
    }
  }

  private async readFileProperty({ id, type, length }: PropertyValue, file: TnefFile): Promise<void> {
    const key = FILE_TEXT_PROPERTIES.get(id);
    if (key) file[key] = this.decode(await this.readName(length), type);
    if (id !== PROPERTY.fileData) return;
    const end = this.reader.offset + length;
    if (type === PROPERTY_TYPE.object && length >= GUID_BYTES) {
      file.isMessage = MESSAGE_INTERFACE.equals(await this.reader.read(GUID_BYTES));
    }
    file.range = { start: this.reader.offset, end };
  }

  private readName(length: number): Promise<Buffer> {
    return this.reader.read(Math.min(length, MAX_NAME_BYTES));
  }

  private readBody(length: number): Promise<Buffer> {
    const allowed = this.allowance.takeBodyBytes(length);
    if (allowed < length) this.allowance.problems.add(LIMIT_PROBLEMS.body);
    return this.reader.read(allowed);
  }

  private decode(bytes: Buffer, type = PROPERTY_TYPE.string8): string {
    return decodeText(bytes, type === PROPERTY_TYPE.unicode ? 'utf-16le' : this.charset).split('\0', 1)[0]!;
  }
}
