-- +goose Up
-- SQLite and PostgreSQL both run this file as it is written.

-- The key starts with the subject because Remit always knows it. Tasks' ids grow
-- with time, so the tuples that are written together also lie together.
CREATE TABLE remit_tuples (
    store             TEXT NOT NULL,
    subject           TEXT NOT NULL,
    relation          TEXT NOT NULL,
    object_type       TEXT NOT NULL,
    object_id         TEXT NOT NULL,
    -- Both are empty for a tuple with no condition. The context is a JSON object with sorted keys.
    condition_name    TEXT NOT NULL,
    condition_context TEXT NOT NULL,
    -- In Unix microseconds.
    written_at        BIGINT NOT NULL,
    PRIMARY KEY (store, subject, relation, object_type, object_id)
);

-- The log of changes. Each id is a ULID, so ids sort by time.
CREATE TABLE remit_changes (
    store             TEXT NOT NULL,
    subject           TEXT NOT NULL,
    relation          TEXT NOT NULL,
    object_type       TEXT NOT NULL,
    object_id         TEXT NOT NULL,
    condition_name    TEXT NOT NULL,
    condition_context TEXT NOT NULL,
    written_at        BIGINT NOT NULL,
    id                TEXT NOT NULL,
    deleted           BOOLEAN NOT NULL,
    PRIMARY KEY (store, id)
);

-- Stores, models and assertions, each as the JSON of its message in OpenFGA's API.
CREATE TABLE remit_documents (
    kind  TEXT NOT NULL,
    store TEXT NOT NULL,
    id    TEXT NOT NULL,
    body  TEXT NOT NULL,
    PRIMARY KEY (kind, store, id)
);
