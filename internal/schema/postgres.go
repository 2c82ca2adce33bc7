package schema

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const connectTimeout = 5 * time.Second

// The timeout makes a replica that stalls inside a transaction lose its locks.
const sessionSettings = `SET application_name = 'remit';
SET idle_in_transaction_session_timeout = '5s';
SET default_transaction_isolation = 'read committed';
SET search_path = `

// Use has every PostgreSQL connection of a config work in a schema. The settings are made
// after connecting, because a pooler such as PgBouncer refuses them as startup parameters.
func Use(config *pgx.ConnConfig, schema string) {
	config.ConnectTimeout = connectTimeout
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		return conn.Exec(ctx, sessionSettings+pgx.Identifier{schema}.Sanitize()).Close()
	}
}

// RequireSessions fails when a pooler hands one server connection to several clients in
// turn. Their settings and locks would then mix.
func RequireSessions(ctx context.Context, config *pgx.ConnConfig) error {
	ctx, cancel := context.WithTimeout(ctx, 2*connectTimeout)
	defer cancel()
	var processes [2]int
	for i := range processes {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return err
		}
		defer conn.Close(ctx) // The first stays open while the second is asked.
		if err := conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&processes[i]); err != nil {
			return err
		}
	}
	if processes[0] == processes[1] {
		return errors.New("its pooler is in transaction mode; use session mode, or connect directly")
	}
	return nil
}
