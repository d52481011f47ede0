ALTER TABLE delivery
  ADD extra_attempts integer NOT NULL DEFAULT 0,
  ADD recovery_retries integer NOT NULL DEFAULT 0,
  ADD scheduled_at timestamptz(3);

ALTER TABLE installation ADD last_alert json;
