package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/remit/remit/grants"
)

// addTarget takes a task's id and a target's hash.
const addTarget = "INSERT INTO task_targets (target, seq) SELECT $2, seq FROM tasks WHERE id = $1 ON CONFLICT DO NOTHING"

// targetHashes gives what the index holds for some of [grants.SearchKeys]. A hash keeps a row small whatever an agent sends.
func targetHashes(keys []string) []int64 {
	hashes := make([]int64, len(keys))
	for i, key := range keys {
		sum := sha256.Sum256([]byte(key))
		hashes[i] = int64(binary.BigEndian.Uint64(sum[:])) //nolint:gosec // Any 64 bits will do.
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// saveTargets has a task found by the targets of one of its audit entries, and by their other keys.
func (b *batch) saveTargets(taskID string, targets grants.Targets, aliases []string) {
	for _, hash := range targetHashes(append(grants.SearchKeys(targets), aliases...)) {
		b.exec(addTarget, taskID, hash)
	}
}

// manyTasks is the number of a target's tasks from which another filter's index is the better place to start.
const manyTasks = 2000

// tasksWithTarget lists the tasks that pass a filter and have one target.
func (s *Store) tasksWithTarget(ctx context.Context, f Filter, hash int64, words []string) ([]Listed, error) {
	var tasks int
	_, err := one(ctx, s.db, "SELECT COUNT(*) FROM (SELECT 1 FROM task_targets WHERE target = $1 LIMIT $2) first", []any{hash, manyTasks}, &tasks)
	if tasks == 0 || err != nil {
		return nil, err
	}
	// SQLite reads the tables of a cross join in the order in which they are written.
	from, table := "task_targets g CROSS JOIN tasks t", "g."
	if tasks == manyTasks && f.Parent+f.User+f.Status+f.Agent+f.Owner != "" {
		from, table = "tasks t CROSS JOIN task_targets g", "t."
	}
	where, args := f.whereTask(table)
	args = append(args, hash)
	where += fmt.Sprintf(" AND g.target = $%d AND g.seq = t.seq", len(args))
	if len(words) > 0 {
		from += " CROSS JOIN task_words w"
		where, args = withWords(where, args, words)
	}
	return s.listed(ctx, "SELECT t.seq, id FROM "+from+" WHERE "+where+" ORDER BY "+table+"seq DESC LIMIT $2", args...)
}
