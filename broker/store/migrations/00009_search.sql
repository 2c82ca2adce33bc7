-- The values that each task has acted on or tried to, by their hashes. A task has one row for a value, however many calls name it.
CREATE TABLE task_targets (
    target {{.Int64}} NOT NULL,
    seq    {{.Int64}} NOT NULL,
    PRIMARY KEY (target, seq)
) {{.WithoutRowID}};
CREATE INDEX task_targets_by_task ON task_targets (seq);

-- Checks are counted in their own transactions, and by the quarter of an hour, at which every time zone's days begin.
CREATE TABLE tallies_by_writer (
    at      {{.Int64}} NOT NULL,
    -- Each replica adds to rows of its own, so that no commit waits for another's.
    writer  {{.Int64}} NOT NULL,
    outcome TEXT NOT NULL,
    agent   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    code    TEXT NOT NULL,
    calls   {{.Int64}} NOT NULL,
    PRIMARY KEY (at, writer, outcome, agent, tool, code)
) {{.WithoutRowID}};
INSERT INTO tallies_by_writer (at, writer, outcome, agent, tool, code, calls) SELECT hour, 0, outcome, agent, tool, code, calls FROM tallies;
DROP TABLE tallies;
ALTER TABLE tallies_by_writer RENAME TO tallies;
