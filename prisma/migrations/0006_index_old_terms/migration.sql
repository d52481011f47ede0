-- The emails that wait to be indexed again. New mail never enters it.
CREATE INDEX CONCURRENTLY reading_old_terms ON reading (email_id) WHERE terms_version < 2;
