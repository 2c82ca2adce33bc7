-- A child's record names all its ancestors. This column finds a task's children, and those that are still live.
ALTER TABLE tasks ADD COLUMN parent TEXT;
CREATE INDEX tasks_by_parent ON tasks (parent, seq) WHERE parent IS NOT NULL;
CREATE INDEX tasks_live_by_parent ON tasks (parent, ended_at) WHERE parent IS NOT NULL AND ended_at IS NULL;

-- A family's questions are kept under its root. This is the child that asked, if one did.
ALTER TABLE approvals ADD COLUMN asker TEXT;
