-- The tables of all three examples. They work in PostgreSQL and in SQLite.
CREATE TABLE handled_webhook (idempotency_key text PRIMARY KEY);
CREATE TABLE ticket (email_id text NOT NULL, sender text, subject text, body text);
CREATE TABLE ticket_file (email_id text NOT NULL, name text, content bytea NOT NULL);
