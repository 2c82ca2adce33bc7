package store

import (
	"context"
	"time"
)

// AddChannel starts a channel's cursor after the latest event, unless the channel has one.
func (s *Store) AddChannel(name string, now time.Time) error {
	return s.exec(`INSERT INTO channels (name, reached, holder, leased_until)
		VALUES ($1, (SELECT COALESCE(MAX(seq), 0) FROM events), '', $2) ON CONFLICT (name) DO NOTHING`, name, now.UnixMilli())
}

// LeaseChannel takes or renews the right to send on a channel, and reports whether the holder has it.
// In a database that is not shared any other holder has died, so its lease is not waited for.
func (s *Store) LeaseChannel(name, holder string, now, until time.Time) (leased bool, err error) {
	err = s.do(func(b *batch) (err error) {
		leased, err = one(b.ctx, b, `UPDATE channels SET holder = $2, leased_until = $3
			WHERE name = $1 AND (holder = $2 OR holder = '' OR leased_until < $4 OR NOT $5) RETURNING holder`,
			[]any{name, holder, until.UnixMilli(), now.UnixMilli(), s.Shared()}, new(string))
		return err
	})
	return leased && err == nil, err
}

// ReleaseChannel gives up a lease, unless another has taken it over.
func (s *Store) ReleaseChannel(name, holder string) error {
	return s.exec("UPDATE channels SET holder = '' WHERE name = $1 AND holder = $2", name, holder)
}

// UnservedChannels names the channels whose lease nobody has held since a time.
func (s *Store) UnservedChannels(ctx context.Context, since time.Time) ([]string, error) {
	return all(ctx, s.db, "SELECT name FROM channels WHERE leased_until < $1", []any{since.UnixMilli()},
		func(name *string) []any { return []any{name} })
}

// ForgetChannel deletes a channel's cursor, and all that waits for it.
func (s *Store) ForgetChannel(name string) error {
	return s.execAll([]statement{
		{"DELETE FROM deliveries WHERE channel = $1", []any{name}},
		{"DELETE FROM channel_messages WHERE channel = $1", []any{name}},
		{"DELETE FROM channels WHERE name = $1", []any{name}},
	})
}

// Message is where a channel has asked a person about an approval.
type Message struct{ Conversation, ID, Person string }

// SaveMessage notes a message, unless it is known.
func (s *Store) SaveMessage(channel, approvalID string, m Message) error {
	return s.exec(`INSERT INTO channel_messages (channel, approval_id, conversation, id, person)
		VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, channel, approvalID, m.Conversation, m.ID, m.Person)
}

// Messages gives a channel's messages about an approval.
func (s *Store) Messages(ctx context.Context, channel, approvalID string) ([]Message, error) {
	return all(ctx, s.db, "SELECT conversation, id, person FROM channel_messages WHERE channel = $1 AND approval_id = $2",
		[]any{channel, approvalID}, func(m *Message) []any { return []any{&m.Conversation, &m.ID, &m.Person} })
}

// ForgetMessage is for a message that will not change again.
func (s *Store) ForgetMessage(channel, approvalID string, m Message) error {
	return s.exec("DELETE FROM channel_messages WHERE channel = $1 AND approval_id = $2 AND conversation = $3 AND id = $4",
		channel, approvalID, m.Conversation, m.ID)
}
