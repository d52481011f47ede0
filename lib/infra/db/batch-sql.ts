import { hash } from 'node:crypto';
import pg from 'pg';
import { createPool } from './pool';
import { singleton } from '@/lib/infra/singleton';

// These statements find a few rows by key. A plan is kept for a connection's life, and one that was made
// while a table was still empty must not scan that table once it has grown.
const BY_KEY_ONLY = [
  'enable_seqscan = off',
  'enable_bitmapscan = off',
  'enable_hashjoin = off',
  'enable_mergejoin = off',
];

const pool = singleton('batch-pool', () => createPool(8, ['plan_cache_mode = force_generic_plan', ...BY_KEY_ONLY]));

/** A prepared statement for the paths that every email takes, where Prisma's cost for each call is too high. */
export function batchStatement<Row extends pg.QueryResultRow = never>(text: string) {
  const name = hash('sha1', text);
  return async (...values: unknown[]): Promise<Row[]> => (await pool().query<Row>({ name, text, values })).rows;
}

/** True when PostgreSQL objects to the data or to a clash with another writer, so that the rows may still pass one by one. */
export const isRowFault = (error: unknown) =>
  error instanceof pg.DatabaseError && /^(21|22|23|40|54)/.test(error.code ?? '');

export const closeBatchPool = async () => pool.take()?.end();
