ALTER TABLE webhook_state ADD lease_doubted boolean NOT NULL DEFAULT false;

-- Storage format 1 marks a doubted lease with a "?" after its holder.
UPDATE webhook_state SET leased_by = rtrim(leased_by, '?'), lease_doubted = true WHERE leased_by LIKE '%?';
