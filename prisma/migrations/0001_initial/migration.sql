CREATE TABLE installation (
  id integer PRIMARY KEY DEFAULT 1 CHECK (id = 1),
  secret_check text NOT NULL,
  store_id text NOT NULL,
  store_paired boolean NOT NULL DEFAULT false,
  store_scanned_at timestamptz(3),
  routing_version integer NOT NULL DEFAULT 0,
  deletion_count integer NOT NULL DEFAULT 0,
  alert_url text
);

CREATE TABLE worker (
  id text COLLATE "C" PRIMARY KEY,
  seen_at timestamptz(3) NOT NULL
);

CREATE TABLE webhook (
  id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  url text NOT NULL,
  credentials text,
  headers text,
  header_names text[],
  secret text NOT NULL,
  previous_secret text,
  previous_secret_until timestamptz(3),
  format text NOT NULL,
  include_body boolean NOT NULL,
  retry_schedule integer[],
  timeout_seconds integer NOT NULL,
  max_in_flight integer NOT NULL,
  rate_per_second double precision,
  paused boolean NOT NULL,
  replay_on_recovery boolean NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL,
  deleted_at timestamptz(3)
);

CREATE TABLE webhook_state (
  webhook_id text COLLATE "C" PRIMARY KEY,
  leased_by text,
  leased_until timestamptz(3),
  last_success_at timestamptz(3),
  last_failure_at timestamptz(3),
  failing_since timestamptz(3),
  consecutive_failures integer NOT NULL DEFAULT 0,
  last_failure json,
  outage_since timestamptz(3),
  unrecovered_since timestamptz(3)
) WITH (fillfactor = 50);

CREATE TABLE route (
  id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  recipient text NOT NULL,
  priority integer NOT NULL,
  stop boolean NOT NULL,
  enabled boolean NOT NULL,
  conditions jsonb NOT NULL,
  actions jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL
);

-- Workers keep routes and webhooks in memory, and watch this number.
CREATE FUNCTION raise_routing_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE installation SET routing_version = routing_version + 1;
  RETURN NULL;
END $$;
CREATE TRIGGER route_changed BEFORE INSERT OR UPDATE OR DELETE ON route
  FOR EACH STATEMENT EXECUTE FUNCTION raise_routing_version();
CREATE TRIGGER webhook_changed BEFORE INSERT OR UPDATE OR DELETE ON webhook
  FOR EACH STATEMENT EXECUTE FUNCTION raise_routing_version();

CREATE TABLE email (
  id text COLLATE "C" PRIMARY KEY,
  received_at timestamptz(3) NOT NULL,
  mail_from text NOT NULL,
  recipients text[],
  size_bytes integer NOT NULL,
  client_ip text,
  helo text,
  tls text,
  connected_at timestamptz(3),
  imported_by text,
  fingerprint uuid UNIQUE,
  blob_key text COLLATE "C"
);
CREATE INDEX email_in_store ON email (blob_key) WHERE blob_key IS NOT NULL;

CREATE TABLE orphan_blob (
  key text COLLATE "C" PRIMARY KEY,
  remove_at timestamptz(3) NOT NULL
);
CREATE INDEX orphan_blob_due ON orphan_blob (remove_at);

-- The store cannot join a transaction, so what it must drop is noted in the commit that deletes the email.
CREATE FUNCTION note_orphan_blob() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO orphan_blob VALUES (OLD.blob_key, now()) ON CONFLICT (key) DO UPDATE SET remove_at = now();
  RETURN NULL;
END $$;
CREATE TRIGGER email_deleted AFTER DELETE ON email
  FOR EACH ROW WHEN (OLD.blob_key IS NOT NULL) EXECUTE FUNCTION note_orphan_blob();

CREATE TABLE raw_message (
  email_id text COLLATE "C" PRIMARY KEY,
  bytes bytea NOT NULL
);
-- Compressed, a message of usual size stays in its row: out of line it would cost several rows and index entries.
ALTER TABLE raw_message ALTER bytes SET STORAGE MAIN, ALTER bytes SET STATISTICS 0;

CREATE TABLE intake (
  email_id text COLLATE "C" PRIMARY KEY,
  due_at timestamptz(3) NOT NULL,
  waiting_for text
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000, vacuum_truncate = false);

CREATE TABLE reading (
  email_id text COLLATE "C" PRIMARY KEY,
  processed_at timestamptz(3) NOT NULL,
  thread_id text COLLATE "C" NOT NULL,
  outcome text NOT NULL,
  digest json NOT NULL,
  routing json NOT NULL,
  terms tsvector NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE INDEX reading_thread ON reading (thread_id, email_id);
CREATE INDEX reading_undelivered ON reading (outcome, email_id) WHERE outcome <> 'webhook';
CREATE INDEX reading_terms ON reading USING gin (terms) WITH (gin_pending_list_limit = 16384);
-- No plan rests on these statistics, and gathering them would count every word again.
ALTER TABLE reading ALTER terms SET STATISTICS 0;

-- PostgreSQL's default compression is several times slower, but not every build has LZ4.
DO $$
BEGIN
  ALTER TABLE raw_message ALTER bytes SET COMPRESSION lz4;
  ALTER TABLE reading ALTER digest SET COMPRESSION lz4, ALTER routing SET COMPRESSION lz4, ALTER terms SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

CREATE TABLE thread_link (
  message_key text COLLATE "C" PRIMARY KEY,
  thread_id text COLLATE "C" NOT NULL
);
CREATE INDEX thread_link_thread ON thread_link (thread_id);

CREATE TABLE delivery (
  id text COLLATE "C" PRIMARY KEY,
  email_id text COLLATE "C" NOT NULL,
  webhook_id text COLLATE "C" NOT NULL,
  event_id text COLLATE "C" NOT NULL,
  status text NOT NULL,
  recipients text[],
  route_id text,
  route_name text,
  idempotency_key text NOT NULL,
  replay_of text COLLATE "C",
  origin text NOT NULL,
  requested_by text,
  bulk_replay_id text COLLATE "C",
  attempt_count integer NOT NULL DEFAULT 0,
  next_attempt_at timestamptz(3),
  created_at timestamptz(3) NOT NULL,
  finished_at timestamptz(3),
  resolved_at timestamptz(3),
  dismissed_by text,
  UNIQUE (email_id, event_id)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000, vacuum_index_cleanup = on);
CREATE INDEX delivery_by_webhook ON delivery (webhook_id, id);
CREATE INDEX delivery_due ON delivery (webhook_id, (bulk_replay_id IS NOT NULL), next_attempt_at) WHERE status = 'pending';
CREATE INDEX delivery_pending ON delivery (id) WHERE status = 'pending';
CREATE INDEX delivery_failed ON delivery (id) WHERE status = 'failed';
CREATE INDEX delivery_unresolved ON delivery (email_id) INCLUDE (webhook_id) WHERE status = 'failed' AND resolved_at IS NULL;
CREATE INDEX delivery_dismissed ON delivery (email_id) WHERE dismissed_by IS NOT NULL;
CREATE INDEX delivery_in_bulk_replay ON delivery (bulk_replay_id, status) WHERE bulk_replay_id IS NOT NULL;
-- Asking twice for a replay gives one.
CREATE UNIQUE INDEX delivery_waiting_replay ON delivery (replay_of)
  WHERE replay_of IS NOT NULL AND status = 'pending' AND attempt_count = 0;

CREATE TABLE attempt (
  delivery_id text COLLATE "C" NOT NULL,
  number integer NOT NULL,
  started_at timestamptz(3) NOT NULL,
  duration_ms integer NOT NULL,
  request json NOT NULL,
  outcome json NOT NULL,
  PRIMARY KEY (delivery_id, number)
);

CREATE TABLE bulk_replay (
  id text COLLATE "C" PRIMARY KEY,
  filter jsonb NOT NULL,
  origin text NOT NULL,
  status text NOT NULL,
  count integer NOT NULL,
  queued integer NOT NULL DEFAULT 0,
  rate_per_second double precision NOT NULL,
  cursor text NOT NULL DEFAULT '',
  paced_until timestamptz(3) NOT NULL,
  requested_by text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  finished_at timestamptz(3)
);
CREATE INDEX bulk_replay_running ON bulk_replay (id) WHERE status = 'running';

CREATE TABLE alert (
  id text COLLATE "C" PRIMARY KEY,
  text text NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  due_at timestamptz(3) NOT NULL
);

CREATE TABLE stat (
  hour timestamptz(3) NOT NULL,
  webhook_id text COLLATE "C" NOT NULL,
  metric text COLLATE "C" NOT NULL,
  bin integer NOT NULL,
  count integer NOT NULL,
  PRIMARY KEY (hour, webhook_id, metric, bin)
) WITH (fillfactor = 70);

CREATE TABLE refusal (
  id text COLLATE "C" PRIMARY KEY,
  at timestamptz(3) NOT NULL,
  client_ip text NOT NULL,
  mail_from text,
  recipient text,
  reason text NOT NULL,
  code integer NOT NULL,
  message text NOT NULL
);

CREATE TABLE user_account (
  id text COLLATE "C" PRIMARY KEY,
  email text NOT NULL UNIQUE,
  name text NOT NULL,
  role text NOT NULL,
  password_hash text,
  login_ids text[] NOT NULL DEFAULT '{}',
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  last_sign_in_at timestamptz(3)
);

CREATE TABLE sign_in_link (
  token_hash text PRIMARY KEY,
  user_id text COLLATE "C" UNIQUE REFERENCES user_account ON DELETE CASCADE,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE api_key (
  id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  role text NOT NULL,
  key_hash text NOT NULL UNIQUE,
  hint text NOT NULL,
  created_by text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  last_used_at timestamptz(3)
);

CREATE TABLE audit_entry (
  id text COLLATE "C" PRIMARY KEY,
  at timestamptz(3) NOT NULL DEFAULT now(),
  actor text NOT NULL,
  action text NOT NULL,
  target_id text,
  summary text NOT NULL
);

CREATE TABLE rate_limit (
  key varchar(255) PRIMARY KEY,
  points integer NOT NULL DEFAULT 0,
  expire bigint
);
