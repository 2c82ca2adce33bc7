-- A channel to people, such as Slack or one webhook.
CREATE TABLE channels (
    name         TEXT PRIMARY KEY,
    -- The cursor: each event up to this one has been put in deliveries, or is not wanted.
    reached      {{.Int64}} NOT NULL,
    -- Until then, only the holder sends.
    holder       TEXT NOT NULL,
    leased_until {{.Int64}} NOT NULL
);

-- An event that a channel has yet to deliver. Retention keeps the event for as long as this row is here.
CREATE TABLE deliveries (
    seq       {{.Int64}} NOT NULL,
    channel   TEXT NOT NULL,
    queued_at {{.Int64}} NOT NULL,
    failures  {{.Int64}} NOT NULL,
    due_at    {{.Int64}} NOT NULL,
    PRIMARY KEY (seq, channel)
);
CREATE INDEX deliveries_by_due ON deliveries (channel, due_at, seq);

-- A message that asks a person about an approval, until its outcome has been written into it.
CREATE TABLE channel_messages (
    channel      TEXT NOT NULL,
    approval_id  TEXT NOT NULL,
    conversation TEXT NOT NULL,
    id           TEXT NOT NULL,
    person       TEXT NOT NULL,
    PRIMARY KEY (channel, approval_id, conversation, id)
);
