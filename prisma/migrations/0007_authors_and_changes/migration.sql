ALTER TABLE audit_entry ADD changes jsonb, ADD email_ids text[] NOT NULL DEFAULT '{}';

ALTER TABLE api_key ADD creator_id text COLLATE "C";
ALTER TABLE sign_in_link ADD issuer_id text COLLATE "C";
ALTER TABLE user_account ADD inviter_id text COLLATE "C";

-- Older rows name their author only as text: `Name (address)`, `API key "name"` or `Command line (system user)`.
-- Only the address at the end counts, since a name can be changed and can hold anything. A user who was added later
-- under the same address may be another person, and a system user's name may look like an address.
CREATE FUNCTION user_on_record(actor text, acted_at timestamptz) RETURNS text LANGUAGE sql AS $$
  SELECT u.id FROM user_account u
  WHERE right(actor, length(u.email) + 3) = ' (' || u.email || ')'
    AND actor <> 'Command line (' || u.email || ')'
    AND u.created_at <= acted_at
$$;

UPDATE api_key SET creator_id = user_on_record(created_by, created_at);

UPDATE user_account SET inviter_id = nullif(user_on_record(entry.actor, entry.at), user_account.id)
FROM audit_entry entry WHERE entry.action = 'user.created' AND entry.target_id = user_account.id;

-- Each link takes the place of the one before, so the latest entry is the one that made it.
UPDATE sign_in_link SET issuer_id = user_on_record(entry.actor, entry.at)
FROM (
  SELECT DISTINCT ON (target_id) target_id, actor, at FROM audit_entry
  WHERE action IN ('user.created', 'user.password_reset') ORDER BY target_id, id DESC
) entry
WHERE entry.target_id = sign_in_link.user_id;

DROP FUNCTION user_on_record;
