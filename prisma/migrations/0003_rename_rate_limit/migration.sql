-- BullMQ has a table of the old name, and shares our schema when the role may not create another.
ALTER TABLE rate_limit RENAME TO sign_in_throttle;
ALTER INDEX rate_limit_pkey RENAME TO sign_in_throttle_pkey;
