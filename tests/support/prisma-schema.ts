// Reads what schema.prisma says of the database, in the words of PostgreSQL's catalogue. Prisma's own comparison needs
// its schema engine, which is a download. Whatever this reader does not know is an error, never passed over.

const TYPES: Record<string, string> = {
  String: 'text',
  'String Uuid': 'uuid',
  'String VarChar': 'character varying(%)',
  Int: 'integer',
  'Int SmallInt': 'smallint',
  BigInt: 'bigint',
  Float: 'double precision',
  Boolean: 'boolean',
  Bytes: 'bytea',
  Json: 'jsonb',
  'Json Json': 'json',
  'DateTime Timestamptz': 'timestamp(%) with time zone',
  'Unsupported("tsvector")': 'tsvector',
};

const ATTRIBUTE = /@@?([\w.]+)(?:\(((?:"[^"]*"|\(\)|[^()])*)\))?/g;
const KNOWN_ATTRIBUTES = /^(id|unique|index|map|default|updatedAt|relation|db\.\w+)$/;

function attributesOf(line: string): Map<string, string> {
  const found = new Map([...line.matchAll(ATTRIBUTE)].map(([, name, args = '']) => [name!, args]));
  const isKnown = [...found.keys()].every((name) => KNOWN_ATTRIBUTES.test(name));
  if (!isKnown || /\bsort:|\bops:|\bwhere:/.test(line)) throw new Error(`Teach the schema reader this line: ${line}`);
  return found;
}

const quoted = (text = '') => /"(.*)"/.exec(text)?.[1];
const defaultAsSql = (value: string) => (value === '[]' ? "'{}'" : value.replaceAll('"', "'"));

function describeColumn(declared: string, attributes: Map<string, string>): string {
  const [native, size = ''] = [...attributes].find(([name]) => name.startsWith('db.')) ?? [];
  const key = [declared.replace(/(\?|\[\])$/, ''), native?.slice('db.'.length)].join(' ').trim();
  const type = TYPES[key]?.replace('%', size);
  if (!type) throw new Error(`Teach the schema reader the type ${key}.`);
  const isList = declared.endsWith('[]');
  const fallback = attributes.get('default');
  return [
    isList ? `${type}[]` : type,
    // Prisma gives a list a column that may be null.
    isList || declared.endsWith('?') ? '' : ' not null',
    fallback === undefined ? '' : ` default ${defaultAsSql(fallback)}`,
  ].join('');
}

/** One line for each column and each index. */
export function describePrismaSchema(schema: string): string[] {
  const models = [...schema.replace(/^\s*\/\/.*/gm, '').matchAll(/^model (\w+) \{$([^]*?)^\}/gm)];
  const isRelation = (type: string) => models.some(([, name]) => name === type.replace(/\W+$/, ''));

  return models.flatMap(([, model, body]) => {
    const table = quoted(/@@map\(.*\)/.exec(body!)?.[0]) ?? model!;
    const lines = body!.split('\n').flatMap((line) => line.trim() || []);
    const columnOf = new Map<string, string>();
    const described: string[] = [];

    function addIndexes(attributes: Map<string, string>, field?: string) {
      for (const [kind, suffix] of Object.entries({ id: 'pkey', unique: 'key', index: 'idx' })) {
        const args = attributes.get(kind);
        if (args === undefined) continue;
        const columns = (field ? [field] : /\[(.*)\]/.exec(args)![1]!.split(', ')).map((name) => columnOf.get(name));
        const name = /map: "(.*?)"/.exec(args)?.[1] ?? [table, ...(kind === 'id' ? [] : columns), suffix].join('_');
        const method = /type: (\w+)/.exec(args)?.[1]?.toLowerCase() ?? 'btree';
        described.push(`${kind} ${name} on ${table} ${method} (${columns.join(', ')})`);
      }
    }

    for (const line of lines.filter((line) => !line.startsWith('@@'))) {
      const [field, type] = line.split(/\s+/) as [string, string];
      if (isRelation(type)) continue;
      const attributes = attributesOf(line);
      columnOf.set(field, quoted(attributes.get('map')) ?? field);
      described.push(`column ${table}.${columnOf.get(field)} ${describeColumn(type, attributes)}`);
      addIndexes(attributes, field);
    }
    for (const line of lines.filter((line) => line.startsWith('@@'))) addIndexes(attributesOf(line));
    return described;
  });
}
