-- Tallies are kept by a reason's code in place of its sentence, so that rewording one does not split its counts.
CREATE TABLE tallies_by_code (
    hour    {{.Int64}} NOT NULL,
    outcome TEXT NOT NULL,
    agent   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    code    TEXT NOT NULL,
    calls   {{.Int64}} NOT NULL,
    PRIMARY KEY (hour, outcome, agent, tool, code)
) {{.WithoutRowID}};

INSERT INTO tallies_by_code (hour, outcome, agent, tool, code, calls)
SELECT hour, outcome, agent, tool, code, SUM(calls)
FROM (
    SELECT hour, outcome, agent, tool, calls, CASE
        WHEN why = '' THEN ''
        WHEN why LIKE 'the task has used up %' THEN 'over_budget'
        WHEN why LIKE 'the operator''s policy asks %' THEN 'always_ask'
        WHEN why LIKE 'the task''s plan is not granted%' THEN 'plan_pending'
        WHEN why LIKE 'its permission is being written%' THEN 'being_written'
        ELSE 'off_plan'
    END AS code
    FROM tallies
) coded
GROUP BY hour, outcome, agent, tool, code;

DROP TABLE tallies;
ALTER TABLE tallies_by_code RENAME TO tallies;
