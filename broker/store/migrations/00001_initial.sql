-- +goose Up
CREATE TABLE tasks (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL UNIQUE,
    owner           TEXT NOT NULL,
    user_name       TEXT NOT NULL,
    agent           TEXT NOT NULL,
    status          TEXT NOT NULL,
    idempotency_key TEXT,
    -- When the sweeper next has work here, in Unix milliseconds.
    due_at          INTEGER,
    record          BLOB NOT NULL
);
CREATE INDEX tasks_by_owner ON tasks (owner);
CREATE INDEX tasks_by_user ON tasks (user_name);
CREATE INDEX tasks_by_status ON tasks (status);
CREATE INDEX tasks_due ON tasks (due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX tasks_by_key ON tasks (owner, idempotency_key) WHERE idempotency_key IS NOT NULL;

-- An approval's state is in its task's record. This table finds it, and keeps
-- an escalation's arguments.
CREATE TABLE approvals (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    task_id   TEXT NOT NULL,
    owner     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    status    TEXT NOT NULL,
    arguments BLOB
);
CREATE INDEX approvals_by_task ON approvals (task_id);
CREATE INDEX approvals_by_owner ON approvals (owner);
CREATE INDEX approvals_by_user ON approvals (user_name);
CREATE INDEX approvals_by_status ON approvals (status);

CREATE TABLE budgets (
    task_id    TEXT NOT NULL,
    permission TEXT NOT NULL,
    spent      INTEGER NOT NULL,
    PRIMARY KEY (task_id, permission)
) WITHOUT ROWID;

CREATE TABLE calls (
    task_id     TEXT NOT NULL,
    id          TEXT NOT NULL,
    tool        TEXT NOT NULL,
    hash        TEXT NOT NULL,
    allowed     BOOLEAN NOT NULL,
    permission  TEXT NOT NULL,
    scope       BLOB,
    result_hash TEXT NOT NULL,
    PRIMARY KEY (task_id, id)
) WITHOUT ROWID;

-- One row for each result that yielded something.
CREATE TABLE yields (
    seq     INTEGER PRIMARY KEY,
    task_id TEXT NOT NULL,
    yielded BLOB NOT NULL
);
CREATE INDEX yields_by_task ON yields (task_id);

CREATE TABLE audit (
    seq     INTEGER PRIMARY KEY,
    task_id TEXT NOT NULL,
    entry   BLOB NOT NULL
);
CREATE INDEX audit_by_task ON audit (task_id);

CREATE TABLE events (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL,
    owner     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    type      TEXT NOT NULL,
    body      BLOB NOT NULL
);

-- The last event that NATS has acknowledged.
CREATE TABLE outbox (published INTEGER NOT NULL);
INSERT INTO outbox VALUES (0);
