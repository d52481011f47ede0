import { batchStatement } from '@/lib/infra/db/batch-sql';
import { batcher } from '@/lib/infra/batcher';
import { chooseThread, type Lineage } from '@/lib/mail/thread';

// A message that replies to nothing has no link: its key is its thread's id.
const selectKnown = batchStatement<{ key: string; threadId: string }>(`
  SELECT key, coalesce(
    (SELECT thread_id FROM thread_link WHERE message_key = key),
    (SELECT thread_id FROM reading WHERE thread_id = key LIMIT 1)) AS "threadId"
  FROM unnest($1::text[]) AS key`);

const insertLinks = batchStatement(
  'INSERT INTO thread_link (message_key, thread_id) SELECT * FROM unnest($1::text[], $2::text[]) ORDER BY 1 ON CONFLICT DO NOTHING',
);

const keysOf = ({ own, ancestors }: Lineage) => [own, ...ancestors];

const linkReply = batcher({
  maxItems: 200,
  spacingMs: 25,
  async run(lineages: Lineage[]) {
    const rows = await selectKnown([...new Set(lineages.flatMap(keysOf))]);
    const known = new Map(rows.filter((row) => row.threadId).map((row) => [row.key, row.threadId]));
    const links = new Map<string, string>();
    const threadIds = lineages.map((lineage) => {
      const threadId = chooseThread(lineage, known);
      // Ancestors that were never seen here, such as the team's own answers, are linked too: a later reply may name only those.
      for (const key of keysOf(lineage).filter((key) => !known.has(key))) {
        known.set(key, threadId);
        links.set(key, threadId);
      }
      return threadId;
    });
    if (links.size) await insertLinks([...links.keys()], [...links.values()]);
    return threadIds;
  },
});

export const assignThread = async (lineage: Lineage) => (lineage.ancestors.length ? linkReply(lineage) : lineage.own);
