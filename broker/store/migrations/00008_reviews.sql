-- Whom each review is put to, for their lists. A reviewer is "user:NAME" or "group:NAME".
CREATE TABLE reviewers (
    seq         {{.RowKey}},
    task_id     TEXT NOT NULL,
    approval_id TEXT NOT NULL,
    reviewer    TEXT NOT NULL
);
CREATE INDEX reviewers_by_task ON reviewers (task_id, approval_id);
CREATE INDEX reviewers_by_name ON reviewers (reviewer, approval_id);

-- An event about a review also goes to those whom the review asked at that time.
ALTER TABLE events ADD COLUMN review {{.Bytes}};
