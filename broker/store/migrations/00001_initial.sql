CREATE TABLE tasks (
    seq             {{.SerialKey}},
    id              TEXT NOT NULL UNIQUE,
    owner           TEXT NOT NULL,
    user_name       TEXT NOT NULL,
    agent           TEXT NOT NULL,
    status          TEXT NOT NULL,
    idempotency_key TEXT,
    -- Tells a replica whether its copy of the task, with its budgets and yields, is current.
    version         {{.Int64}} NOT NULL,
    -- When the sweeper next has work here. All times are Unix milliseconds.
    due_at          {{.Int64}},
    ended_at        {{.Int64}},
    record          {{.Bytes}} NOT NULL
);
-- The columns after seq let a list apply its other filters without reading the records.
CREATE INDEX tasks_by_owner ON tasks (owner, seq);
CREATE INDEX tasks_by_user ON tasks (user_name, seq, agent, owner);
CREATE INDEX tasks_by_agent ON tasks (agent, seq, owner);
CREATE INDEX tasks_by_status ON tasks (status, seq, agent, owner);
CREATE INDEX tasks_by_user_status ON tasks (user_name, status, seq, agent, owner);
CREATE INDEX tasks_due ON tasks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX tasks_ended ON tasks (ended_at) WHERE ended_at IS NOT NULL;
CREATE UNIQUE INDEX tasks_by_key ON tasks (owner, idempotency_key) WHERE idempotency_key IS NOT NULL;

-- The words by which a task is found. They are kept apart from its record, so that a search reads little.
CREATE TABLE task_words (
    seq   {{.Int64}} PRIMARY KEY,
    words TEXT NOT NULL
);

-- An approval's state is in its task's record. This table finds it, and keeps
-- an escalation's arguments.
CREATE TABLE approvals (
    seq       {{.SerialKey}},
    id        TEXT NOT NULL UNIQUE,
    task_id   TEXT NOT NULL,
    owner     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    status    TEXT NOT NULL,
    arguments {{.Bytes}}
);
CREATE INDEX approvals_by_task ON approvals (task_id, status, seq);
CREATE INDEX approvals_by_owner ON approvals (owner, seq);
CREATE INDEX approvals_by_user ON approvals (user_name, status, seq);
CREATE INDEX approvals_by_status ON approvals (status, seq);

CREATE TABLE budgets (
    task_id    TEXT NOT NULL,
    permission TEXT NOT NULL,
    spent      {{.Int64}} NOT NULL,
    PRIMARY KEY (task_id, permission)
) {{.WithoutRowID}};

-- The ids that Remit makes grow with time, so this key keeps their rows on one page.
CREATE TABLE calls (
    task_id     TEXT NOT NULL,
    id          TEXT NOT NULL,
    tool        TEXT NOT NULL,
    hash        TEXT NOT NULL,
    allowed     BOOLEAN NOT NULL,
    permission  TEXT NOT NULL,
    scope       {{.Bytes}},
    result_hash TEXT NOT NULL,
    PRIMARY KEY (id, task_id)
) {{.WithoutRowID}};

-- One row for each result that yielded something, or showed a possible target.
CREATE TABLE results (
    seq     {{.SerialKey}},
    task_id TEXT NOT NULL,
    yielded {{.Bytes}},
    sighted {{.Bytes}}
);
CREATE INDEX results_by_task ON results (task_id, seq);

-- In SQLite a serial key would make each check write one more page. Pruning leaves a
-- placeholder row, which has no task, at the end instead, so that no seq is used twice.
CREATE TABLE audit (
    seq     {{.RowKey}},
    task_id TEXT NOT NULL,
    -- Pruning finds a task's rows in calls by this column.
    call_id TEXT NOT NULL,
    -- The task's user, on a call that only shadow mode let through.
    spared  TEXT,
    entry   {{.Bytes}} NOT NULL
);
CREATE INDEX audit_by_task ON audit (task_id, seq);
CREATE INDEX audit_spared ON audit (seq, spared) WHERE spared IS NOT NULL;

CREATE TABLE events (
    seq       {{.SerialKey}},
    id        TEXT NOT NULL,
    task_id   TEXT NOT NULL,
    owner     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    type      TEXT NOT NULL,
    at        {{.Int64}} NOT NULL,
    body      {{.Bytes}} NOT NULL
);

CREATE TABLE tallies (
    hour    {{.Int64}} NOT NULL,
    outcome TEXT NOT NULL,
    agent   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    why     TEXT NOT NULL,
    calls   {{.Int64}} NOT NULL,
    PRIMARY KEY (hour, outcome, agent, tool, why)
) {{.WithoutRowID}};

CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    expires_at {{.Int64}} NOT NULL,
    record     {{.Bytes}} NOT NULL
) {{.WithoutRowID}};

-- Single facts, such as which OpenFGA store holds the tasks' tuples.
CREATE TABLE marks (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) {{.WithoutRowID}};
