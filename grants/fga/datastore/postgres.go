package datastore

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/openfga/openfga/assets"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/storage/postgres"
	"github.com/openfga/openfga/pkg/storage/sqlcommon"
	"github.com/pressly/goose/v3"

	"github.com/remit/remit/internal/schema"
)

// timeout bounds each step of a pruning.
const timeout = 5 * time.Second

// CREATE SCHEMA IF NOT EXISTS would need the right to make a schema even when it is there.
const createSchema = `DO $$ BEGIN IF to_regnamespace('remit_openfga') IS NULL THEN CREATE SCHEMA remit_openfga; END IF; END $$`

// Postgres is a datastore that replicas share.
type Postgres struct {
	Datastore
	pool *pgxpool.Pool
}

// OpenPostgres opens or makes the datastore in the schema remit_openfga. No two replicas may call it at once.
func OpenPostgres(ctx context.Context, url string) (*Postgres, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = 16
	schema.Use(config.ConnConfig, "remit_openfga")
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	p := &Postgres{pool: pool}
	p.Datastore = Datastore{db: stdlib.OpenDBFromPool(pool), transact: p.pipeline, logsChanges: true}
	if err := p.prepareSchema(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Postgres) prepareSchema(ctx context.Context) error {
	if _, err := p.pool.Exec(ctx, createSchema); err != nil {
		return err
	}
	return p.prepareTables(ctx, stockDatastore{
		dialect:     goose.DialectPostgres,
		migrations:  assets.PostgresMigrationDir,
		hasTable:    "SELECT to_regclass($1) IS NOT NULL",
		stopWriters: []statement{{query: "LOCK TABLE tuple IN EXCLUSIVE MODE"}},
		open: func() (storage.OpenFGADatastore, error) {
			return postgres.NewWithDB(p.pool, nil, sqlcommon.NewConfig())
		},
	})
}

// pipeline runs a transaction in which each list of statements takes one round trip.
func (p *Postgres) pipeline(ctx context.Context, work func(runner) error) error {
	return pgx.BeginFunc(ctx, p.pool, func(tx pgx.Tx) error {
		return work(func(statements []statement) ([]bool, error) {
			changed := make([]bool, len(statements))
			var batch pgx.Batch
			for i, s := range statements {
				batch.Queue(s.query, s.args...).Exec(func(tag pgconn.CommandTag) error {
					changed[i] = tag.RowsAffected() > 0
					return nil
				})
			}
			err := tx.SendBatch(ctx, &batch).Close()
			return changed, err
		})
	})
}

// Close closes every connection.
func (p *Postgres) Close() {
	p.Datastore.Close()
	p.pool.Close()
}
