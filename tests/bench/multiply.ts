import type { Ours } from './servers';

/** Ids that sort by copy and then as their originals do, all before any real one. */
const copyOf = (id: string) => `lpad(round::text, 4, '0') || right(${id}, 10)`;

const COLUMNS: Record<string, Record<string, string>> = {
  email: { id: copyOf('id'), fingerprint: 'gen_random_uuid()' },
  raw_message: { email_id: copyOf('email_id') },
  reading: { email_id: copyOf('email_id'), thread_id: 'left(md5(thread_id || round), 20)' },
  thread_link: { message_key: 'left(md5(message_key || round), 20)', thread_id: 'left(md5(thread_id || round), 20)' },
  delivery: { id: copyOf('id'), email_id: copyOf('email_id') },
  attempt: { delivery_id: copyOf('delivery_id') },
};

/** Copies every stored email with all of its rows, in a fraction of the time that SMTP would take, and fills the charts for 30 days. */
export async function multiply({ sql }: Pick<Ours, 'sql'>, copies: number): Promise<void> {
  const [{ indexdef }] = await sql(`SELECT indexdef FROM pg_indexes WHERE indexname = 'reading_terms'`);
  async function copy(table: string) {
    const names = await sql(
      'SELECT column_name FROM information_schema.columns WHERE table_name = $1 ORDER BY ordinal_position',
      [table],
    );
    const values = names.map(({ column_name }) => COLUMNS[table]![column_name] ?? `"${column_name}"`);
    await sql(`CREATE TEMPORARY TABLE original AS SELECT * FROM ${table} ORDER BY 1;
      DO $$ BEGIN FOR round IN 1..${copies} LOOP INSERT INTO ${table} SELECT ${values.join()} FROM original; END LOOP; END $$`);
  }
  await Promise.all([
    sql('DROP INDEX reading_terms')
      .then(() => copy('reading'))
      .then(() => sql(`SET maintenance_work_mem = '1GB'; ${indexdef}`)),
    (async () => {
      for (const table of Object.keys(COLUMNS)) if (table !== 'reading') await copy(table);
    })(),
  ]);
  await sql(`INSERT INTO stat SELECT hour - n * interval '1 hour', webhook_id, metric, bin, count
    FROM stat, generate_series(1, 30 * 24) n ON CONFLICT DO NOTHING`);
  await sql('VACUUM ANALYZE');
  await sql('CHECKPOINT');
}
