// BullMQ's tables may share a schema with Mailslot's (queue-tables.ts). This is apart so that a backup need not load BullMQ.

export const QUEUE_TABLES = [
  ...['dedup', 'dedup_next', 'event', 'job', 'job_dependency', 'job_log', 'meta', 'metrics', 'migration'],
  ...['rate_limit', 'relay_inbox', 'relay_node', 'relay_retained', 'relay_subscription', 'scheduler'],
];

/** An SQL condition: they are in the current schema. */
export const HAS_QUEUE_TABLES = "(to_regclass('job_dependency') IS NOT NULL)";
