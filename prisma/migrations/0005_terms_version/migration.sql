-- The default stands for the rows that exist, and for those that a worker of the previous release still writes.
ALTER TABLE reading ADD terms_version integer NOT NULL DEFAULT 1;
