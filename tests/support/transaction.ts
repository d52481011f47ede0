import pg from 'pg';
import { onTestFinished } from 'vitest';

/** Runs SQL, such as a LOCK, in a transaction that stays open until `commit` or the end of the test. */
export async function openTransaction(connectionString: string, text: string) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`BEGIN; ${text}`);
  return { commit: async (lastStatements = '') => void (await client.query(`${lastStatements}; COMMIT`)) };
}
