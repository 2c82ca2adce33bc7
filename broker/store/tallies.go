package store

import (
	"context"
	"time"

	"github.com/remit/remit/broker/task"
)

// tallySpan is the stretch of time that one row counts. Every time zone's hours begin at a multiple of it.
const tallySpan = 15 * time.Minute

type tallyKey struct {
	at, writer                 int64
	outcome, agent, tool, code string
}

func (k tallyKey) values() []any { return []any{k.at, k.writer, k.outcome, k.agent, k.tool, k.code} }

// tally counts a recorded check of a tool. One that was put to a person, or that only shadow mode
// let through, is also counted by its agent, its tool and its code.
func (b *batch) tally(c *task.Change, tool string) {
	key := tallyKey{at: c.Now.Truncate(tallySpan).UnixMilli(), writer: b.store.writer, outcome: string(c.Outcome.Category())}
	if c.Outcome.Asks || c.Outcome.Would != "" {
		key.agent = c.Task.Agent
		key.tool = tool
		key.code = string(c.Outcome.Code)
	}
	if key.outcome != "" {
		b.tallies[key]++
	}
}

// saveTallies adds the batch's counts to its transaction, so that a crash cannot part them from their audit entries.
func (b *batch) saveTallies() {
	for key, calls := range b.tallies {
		b.exec(`INSERT INTO tallies (at, writer, outcome, agent, tool, code, calls) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (at, writer, outcome, agent, tool, code) DO UPDATE SET calls = tallies.calls + excluded.calls`, append(key.values(), calls)...)
	}
}

// maxFrequent is how many of the most frequent reasons to stop a call are listed.
const maxFrequent = 20

// Stats sums the checks since a time, in hours that begin then. The time must be a whole quarter of an hour.
func (s *Store) Stats(ctx context.Context, since time.Time) (stats task.Stats, err error) {
	args := []any{since.UnixMilli()}
	var hour, calls int64
	var outcome task.Category
	err = each(ctx, s.db, "SELECT at - (at - $1) % 3600000, outcome, SUM(calls) FROM tallies WHERE at >= $1 GROUP BY 1, 2 ORDER BY 1", args,
		[]any{&hour, &outcome, &calls}, func() error {
			at := time.UnixMilli(hour).UTC()
			if len(stats.Hours) == 0 || !stats.Hours[len(stats.Hours)-1].At.Equal(at) {
				stats.Hours = append(stats.Hours, task.Hour{At: at, Calls: map[task.Category]int64{}})
			}
			stats.Hours[len(stats.Hours)-1].Calls[outcome] = calls
			return nil
		})
	if err != nil {
		return stats, err
	}
	stats.Frequent, err = all(ctx, s.db, `SELECT outcome, agent, tool, code, SUM(calls) FROM tallies WHERE at >= $1 AND code <> ''
		GROUP BY outcome, agent, tool, code ORDER BY 5 DESC, tool LIMIT $2`, append(args, maxFrequent),
		func(f *task.Frequent) []any { return []any{&f.Category, &f.Agent, &f.Tool, &f.Code, &f.Calls} })
	for i, f := range stats.Frequent {
		stats.Frequent[i].Why = f.Code.Words(f.Tool)
	}
	return stats, err
}
