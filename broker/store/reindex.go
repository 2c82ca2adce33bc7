package store

import (
	"context"
	"database/sql"
	"encoding/json/v2"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// reindex has the tasks of earlier formats found as new ones are: by their targets, their follow-ups and their words without accents.
func reindex(ctx context.Context, tx *sql.Tx) error {
	if err := reindexWords(ctx, tx); err != nil {
		return err
	}
	return reindexTargets(ctx, tx)
}

func reindexWords(ctx context.Context, tx *sql.Tx) error {
	update, err := tx.PrepareContext(ctx, "UPDATE task_words SET words = $2 WHERE seq = $1")
	if err != nil {
		return err
	}
	defer update.Close()
	return eachStored(ctx, tx, "SELECT seq, id, record FROM tasks WHERE", func(row storedRow) error {
		var t task.Task
		if err := json.Unmarshal(row.data, &t, storedFormat); err != nil {
			return err
		}
		_, err := update.ExecContext(ctx, row.seq, searchWords(&t))
		return err
	})
}

func reindexTargets(ctx context.Context, tx *sql.Tx) error {
	insert, err := tx.PrepareContext(ctx, addTarget)
	if err != nil {
		return err
	}
	defer insert.Close()
	return eachStored(ctx, tx, "SELECT seq, task_id, entry FROM audit WHERE call_id <> '' AND", func(row storedRow) error {
		var entry struct {
			Targets grants.Targets `json:"targets"`
		}
		if err := json.Unmarshal(row.data, &entry); err != nil {
			return err
		}
		for _, hash := range targetHashes(grants.SearchKeys(entry.Targets)) {
			if _, err := insert.ExecContext(ctx, row.taskID, hash); err != nil {
				return err
			}
		}
		return nil
	})
}

type storedRow struct {
	seq    int64
	taskID string
	data   []byte
}

// eachStored reads a table a page at a time, since a transaction cannot write while it reads. The query ends where a condition can follow.
func eachStored(ctx context.Context, tx *sql.Tx, query string, use func(storedRow) error) error {
	const pageSize = 200
	for after := int64(0); ; {
		page, err := all(ctx, tx, query+" seq > $1 ORDER BY seq LIMIT $2", []any{after, pageSize},
			func(row *storedRow) []any { return []any{&row.seq, &row.taskID, &row.data} })
		if len(page) == 0 || err != nil {
			return err
		}
		for _, row := range page {
			if err := use(row); err != nil {
				return err
			}
			after = row.seq
		}
	}
}
