// The schema that holds Mailslot's tables. Plain SQL would follow the search path while Prisma assumes `public`, so it
// is settled on each connection, and Prisma is told.
import pg from 'pg';

/** Tables that exist come first, since release 0.1.0 ignored `?schema=`, and a search path can gain a schema. */
const ENTER = `
  SELECT set_config('search_path', quote_ident(name), false) FROM coalesce(
    (SELECT nspname::text FROM pg_class c
      JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_attribute ON attrelid = c.oid AND attname = 'secret_check'
      WHERE relname = 'installation' AND nspname = ANY($1::text::name || current_schemas(false))
      ORDER BY array_position($1::text::name || current_schemas(false), nspname) LIMIT 1),
    $1, current_schema()) AS name
  WHERE name IS NOT NULL`;

/** Makes it the whole search path: where the tables are, or else the `named` schema, or else the first on the path. */
export async function enterOwnSchema(client: pg.ClientBase, named?: string): Promise<void> {
  await client.query(ENTER, [named]);
}

/** Undefined if it does not exist yet, or the role may not use it. */
export async function ownSchema(database: pg.ClientBase | pg.Pool): Promise<string | undefined> {
  return (await database.query<{ name: string | null }>('SELECT current_schema() AS name')).rows[0]?.name ?? undefined;
}

/** What keeps this role from making Mailslot's tables, and the statement that mends it. */
export async function missingRight(client: pg.ClientBase, named?: string) {
  const schema = (await ownSchema(client)) ?? named ?? 'public';
  const { rows } = await client.query<{ role: string; exists: boolean; allowed: boolean }>(
    `SELECT current_user AS role, n.oid IS NOT NULL AS exists,
       coalesce(has_schema_privilege(n.oid, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE'),
         $2 AND has_database_privilege(current_database(), 'CREATE')) AS allowed
     FROM (SELECT) one LEFT JOIN pg_namespace n ON nspname = $1`,
    [schema, named !== undefined],
  );
  const [found] = rows;
  if (!found || found.allowed) return undefined;
  const [role, quoted] = [pg.escapeIdentifier(found.role), pg.escapeIdentifier(schema)];
  return found.exists
    ? {
        problem: `The role ${role} may not create tables in the schema ${quoted}.`,
        fix: `As its owner, run: GRANT USAGE, CREATE ON SCHEMA ${quoted} TO ${role}`,
      }
    : {
        problem: `The schema ${quoted} does not exist.`,
        fix: `As the database's owner, run: CREATE SCHEMA ${quoted} AUTHORIZATION ${role}`,
      };
}
