package store

import (
	"context"
	"time"
)

// Accounts and sign-ins are never cached, so a command may use them beside the service that has the database.

// Sealed is an encrypted value, with the name of its key.
type Sealed struct {
	KeyID string
	Data  []byte
}

// Account is a row of the table accounts, whose migration describes the columns.
type Account struct {
	User, Name, Server, Connection string
	// ConnectedAt and LeasedUntil are in Unix milliseconds.
	ConnectedAt, LeasedUntil int64
	Tokens                   Sealed
	Version                  int64
	Ended                    bool
	MoreScopes               string
}

const accountColumns = "user_name, name, server, connection, connected_at, key_id, sealed, version, leased_until, ended, more_scopes"

func (a *Account) columns() []any {
	return []any{&a.User, &a.Name, &a.Server, &a.Connection, &a.ConnectedAt, &a.Tokens.KeyID, &a.Tokens.Data, &a.Version, &a.LeasedUntil, &a.Ended, &a.MoreScopes}
}

// Account reads one account.
func (s *Store) Account(ctx context.Context, user, name string) (a Account, found bool, err error) {
	found, err = one(ctx, s.db, "SELECT "+accountColumns+" FROM accounts WHERE user_name = $1 AND name = $2", []any{user, name}, a.columns()...)
	return a, found, err
}

// AccountNames lists the accounts that are stored for a user.
func (s *Store) AccountNames(ctx context.Context, user string) ([]string, error) {
	return all(ctx, s.db, "SELECT name FROM accounts WHERE user_name = $1 ORDER BY name", []any{user}, func(name *string) []any { return []any{name} })
}

// AccountKeys lists the keys that accounts are sealed under.
func (s *Store) AccountKeys(ctx context.Context) ([]string, error) {
	return all(ctx, s.db, "SELECT DISTINCT key_id FROM accounts", nil, func(id *string) []any { return []any{id} })
}

// SaveAccount stores a new sign-in, in place of any earlier one.
func (s *Store) SaveAccount(a Account) error {
	return s.exec("INSERT INTO accounts ("+accountColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, 0, 0, FALSE, '')
		ON CONFLICT (user_name, name) DO UPDATE SET server = $3, connection = $4, connected_at = $5, key_id = $6, sealed = $7,
		version = 0, leased_until = 0, ended = FALSE, more_scopes = ''`,
		a.User, a.Name, a.Server, a.Connection, a.ConnectedAt, a.Tokens.KeyID, a.Tokens.Data)
}

// DeleteAccount deletes an account, and gives it as it last was.
func (s *Store) DeleteAccount(user, name string) (a Account, found bool, err error) {
	found, err = s.change("DELETE FROM accounts WHERE user_name = $1 AND name = $2 RETURNING "+accountColumns, []any{user, name}, a.columns()...)
	return a, found, err
}

// LeaseAccount takes the right to refresh an account, unless it has changed since it was read.
func (s *Store) LeaseAccount(a *Account, until time.Time) (leased bool, err error) {
	return s.changeAccount(a, "leased_until = $4, version = version + 1", "version = $5", until.UnixMilli(), a.Version)
}

// ReleaseAccount gives up a lease that brought no new tokens. It does nothing if another has taken the lease over.
func (s *Store) ReleaseAccount(a *Account, ended bool) error {
	_, err := s.changeAccount(a, "leased_until = 0, ended = $4", "version = $5", ended, a.Version)
	return err
}

// RenewAccount stores refreshed tokens, even after the lease has run out, since the old ones may be void.
// It reports false if the sign-in has been disconnected or replaced.
func (s *Store) RenewAccount(a *Account, tokens Sealed) (stored bool, err error) {
	return s.changeAccount(a, "key_id = $4, sealed = $5, leased_until = 0, ended = FALSE, version = version + 1", "TRUE", tokens.KeyID, tokens.Data)
}

// WidenAccount sets the scopes that an account's next sign-in asks for as well.
func (s *Store) WidenAccount(a *Account, scopes string) error {
	_, err := s.changeAccount(a, "more_scopes = $4", "TRUE", scopes)
	return err
}

// changeAccount updates one sign-in's row, and notes its version in a. The arguments start at $4.
func (s *Store) changeAccount(a *Account, set, where string, args ...any) (changed bool, err error) {
	return s.change("UPDATE accounts SET "+set+" WHERE user_name = $1 AND name = $2 AND connection = $3 AND "+where+" RETURNING version",
		append([]any{a.User, a.Name, a.Connection}, args...), &a.Version)
}

// change commits a statement that returns the one row which it changed, if it changed any.
func (s *Store) change(query string, args []any, columns ...any) (changed bool, err error) {
	err = s.do(func(b *batch) (err error) {
		changed, err = one(b.ctx, b, query, args, columns...)
		return err
	})
	return changed, err
}

// SignIn is a sign-in to an account that is under way.
type SignIn struct {
	User, Name string
	// Answer is the provider's. Its data is nil until that has come.
	Answer Sealed
	// Done is set once the answer has been used. Failure then says why it gave no tokens, or is "".
	Done    bool
	Failure string
}

// BeginSignIn stores a sign-in under the hash of its state, in place of the user's earlier one for that account.
func (s *Store) BeginSignIn(user, name, stateHash string, until time.Time) error {
	return s.exec(`INSERT INTO sign_ins (user_name, name, state_hash, expires_at, key_id, done, failure) VALUES ($1, $2, $3, $4, '', FALSE, '')
		ON CONFLICT (user_name, name) DO UPDATE SET state_hash = $3, expires_at = $4, answer = NULL, done = FALSE, failure = ''`,
		user, name, stateHash, until.UnixMilli())
}

// SignIn reads a sign-in that has not expired.
func (s *Store) SignIn(ctx context.Context, stateHash string, now time.Time) (in SignIn, found bool, err error) {
	found, err = one(ctx, s.db, "SELECT user_name, name, key_id, answer, done, failure FROM sign_ins WHERE state_hash = $1 AND expires_at > $2",
		[]any{stateHash, now.UnixMilli()}, &in.User, &in.Name, &in.Answer.KeyID, &in.Answer.Data, &in.Done, &in.Failure)
	return in, found, err
}

// AnswerSignIn stores the provider's answer. Only the first counts.
func (s *Store) AnswerSignIn(stateHash string, answer Sealed) error {
	return s.exec("UPDATE sign_ins SET key_id = $2, answer = $3 WHERE state_hash = $1 AND answer IS NULL", stateHash, answer.KeyID, answer.Data)
}

// SettleSignIn stores how a sign-in came out.
func (s *Store) SettleSignIn(stateHash, failure string) error {
	return s.exec("UPDATE sign_ins SET done = TRUE, failure = $2 WHERE state_hash = $1", stateHash, failure)
}

// EndSignIn forgets a user's sign-in to an account.
func (s *Store) EndSignIn(user, name string) error {
	return s.exec("DELETE FROM sign_ins WHERE user_name = $1 AND name = $2", user, name)
}
