import type { EmailQuery, EmailSummary } from '@/lib/contracts/emails';
import { db, Prisma } from '@/lib/infra/db';
import { truncate } from '@/lib/mail/clean-text';
import { searchFor, toTsquery, type Search } from '@/lib/mail/search/query';
import { idRange, toPage } from '@/lib/services/paging';
import { emailIdOfEvent } from '@/lib/webhook/event-id';
import { digestSummary, type DigestSummary } from './digest-summary';
import { CANDIDATES, STATUS } from './email-status';
import { searchStages } from './search-stages';

const { sql, empty } = Prisma;

const PREVIEW_CHARACTERS = 200;

interface Row extends Pick<EmailSummary, 'id' | 'status' | 'sizeBytes' | 'threadId'>, DigestSummary {
  receivedAt: Date;
  mailFrom: string;
  recipients: string[];
}

function toSummary({ receivedAt, mailFrom, recipients, address, name, preview, ...row }: Row): EmailSummary {
  return {
    ...row,
    attachmentCount: row.attachmentCount ?? 0,
    receivedAt: receivedAt.toISOString(),
    envelope: { from: mailFrom, to: recipients },
    from: address === null ? null : { address, name: name ?? undefined },
    preview: preview && truncate(preview.replace(/\s+/g, ' '), PREVIEW_CHARACTERS),
  };
}

/** The email that a pasted email id, idempotency key, event id or delivery id belongs to. */
async function pastedEmailId(typed: string): Promise<string | undefined> {
  const text = typed.toLowerCase().replace(/^["'`]|["'`,]+$/g, '');
  const id = emailIdOfEvent(text) ?? /^([0-9a-z]{14})(_\S+)?$/.exec(text)?.[1];
  if (!id) return undefined;
  const [found] = await db().$queryRaw<
    { id: string }[]
  >`SELECT id FROM email WHERE id = ${id} UNION ALL SELECT email_id FROM delivery WHERE id = ${id}`;
  return found?.id;
}

/** Walks the candidates' ids from the newest down, and stops as soon as the page is full. */
function readPage(candidates: Prisma.Sql, query: EmailQuery, search?: Search) {
  const { gte, lt } = idRange(query);
  return db().$queryRaw<Row[]>`
    SELECT page.*, summary.* FROM (SELECT found.* FROM (
      SELECT DISTINCT id FROM (${candidates}) candidate (id) WHERE id >= ${gte} AND id < ${lt} ORDER BY id DESC) candidate,
    LATERAL (
      SELECT e.id, ${STATUS} AS status, e.received_at AS "receivedAt", e.size_bytes AS "sizeBytes", e.mail_from AS "mailFrom",
        e.recipients, r.thread_id AS "threadId"
      FROM email e LEFT JOIN reading r ON r.email_id = e.id
      WHERE e.id = candidate.id
        ${search ? sql`AND r.terms @@ (SELECT ${toTsquery(search)}::tsquery)` : empty}
        ${query.threadId ? sql`AND r.thread_id = ${query.threadId}` : empty}
      OFFSET 0) found
    ${query.status ? sql`WHERE found.status = ${query.status}` : empty}
    ORDER BY candidate.id DESC LIMIT ${query.limit + 1}) page
    LEFT JOIN LATERAL (${digestSummary(sql`page.id`)}) summary ON true ORDER BY page.id DESC`;
}

async function readMatches(search: Search, query: EmailQuery): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const candidates of searchStages(search, idRange(query), query.limit + 1)) {
    rows.push(...(await readPage(candidates, { ...query, limit: query.limit - rows.length })));
    if (rows.length > query.limit) break;
  }
  return rows;
}

async function findRows(query: EmailQuery): Promise<Row[]> {
  const { q, routeId, threadId, status } = query;
  const pasted = q && (await pastedEmailId(q));
  const ids = pasted ? [pasted].filter((id) => query.ids?.includes(id) ?? true) : query.ids;
  const search = searchFor(pasted ? undefined : q, routeId);

  if (ids) return readPage(sql`SELECT id FROM email WHERE id = ANY(${ids})`, query, search);
  if (threadId) return readPage(sql`SELECT email_id FROM reading WHERE thread_id = ${threadId}`, query, search);
  if (status && !(search && (status === 'delivered' || status === 'stored')))
    return readPage(CANDIDATES[status], query, search);
  return search ? readMatches(search, query) : readPage(sql`SELECT id FROM email`, query);
}

export const listEmails = async (query: EmailQuery) => toPage((await findRows(query)).map(toSummary), query);
