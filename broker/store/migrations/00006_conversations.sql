-- A conversation with a coding agent is a series of tasks, of which the latest is looked up at each call.
ALTER TABLE tasks ADD COLUMN conversation TEXT;
CREATE INDEX tasks_by_conversation ON tasks (conversation, owner, seq) WHERE conversation IS NOT NULL;
