package store

import (
	"context"
	"encoding/json/v2"
	"time"
)

// SaveSession keeps a signed-in person's record under the hash of their cookie.
func (s *Store) SaveSession(hash string, until time.Time, record any) error {
	return s.do(func(b *batch) error {
		b.exec("INSERT INTO sessions (hash, expires_at, record) VALUES ($1, $2, $3)", hash, until.UnixMilli(), b.encode(record))
		return nil
	})
}

// Session reads the record of a session that has not expired.
func (s *Store) Session(ctx context.Context, hash string, now time.Time, into any) (found bool, err error) {
	var data []byte
	found, err = one(ctx, s.db, "SELECT record FROM sessions WHERE hash = $1 AND expires_at > $2", []any{hash, now.UnixMilli()}, &data)
	if !found {
		return false, err
	}
	return true, json.Unmarshal(data, into)
}

// EndSession forgets a session.
func (s *Store) EndSession(hash string) error {
	return s.exec("DELETE FROM sessions WHERE hash = $1", hash)
}

// EndSessions forgets every session.
func (s *Store) EndSessions() error { return s.exec("DELETE FROM sessions") }
