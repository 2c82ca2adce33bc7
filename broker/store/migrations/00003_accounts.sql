-- An account that a user has connected. Its tokens are sealed under a key that is kept elsewhere.
CREATE TABLE accounts (
    user_name    TEXT NOT NULL,
    name         TEXT NOT NULL,
    -- A hash of the server's URL and the client's id, which the tokens are for.
    server       TEXT NOT NULL,
    -- Names one sign-in. A refresh keeps it.
    connection   TEXT NOT NULL,
    connected_at {{.Int64}} NOT NULL,
    key_id       TEXT NOT NULL,
    sealed       {{.Bytes}} NOT NULL,
    -- Counts the leases and the refreshes, so that nobody refreshes from an outdated copy.
    version      {{.Int64}} NOT NULL,
    -- Until then, one replica is refreshing the tokens.
    leased_until {{.Int64}} NOT NULL,
    -- Set when the provider has ended the sign-in.
    ended        BOOLEAN NOT NULL,
    -- The scopes that the server has asked for since, with spaces between.
    more_scopes  TEXT NOT NULL,
    PRIMARY KEY (user_name, name)
);

-- A sign-in that is under way. The replica that began it waits here for the provider's answer, which any replica may take.
CREATE TABLE sign_ins (
    user_name  TEXT NOT NULL,
    name       TEXT NOT NULL,
    state_hash TEXT NOT NULL UNIQUE,
    expires_at {{.Int64}} NOT NULL,
    key_id     TEXT NOT NULL,
    answer     {{.Bytes}},
    done       BOOLEAN NOT NULL,
    failure    TEXT NOT NULL,
    PRIMARY KEY (user_name, name)
);
