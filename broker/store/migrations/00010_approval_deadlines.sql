-- The inbox lists the nearest deadline first. An approval from before this column is older than any that has it, so it leads.
ALTER TABLE approvals ADD COLUMN deadline BIGINT NOT NULL DEFAULT 0;
