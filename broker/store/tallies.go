package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/broker/task"
)

// tallies counts decisions for the charts. The counts wait in memory, off the
// path of a check, so a crash loses the last few; the audit log has them all.
type tallies struct {
	mu     sync.Mutex
	counts map[tallyKey]int64
}

type tallyKey struct {
	hour                       int64
	outcome, agent, tool, code string
}

func (t *tallies) add(key tallyKey, n int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[tallyKey]int64{}
	}
	t.counts[key] += n
}

// Tally counts a recorded check of a tool. One that was put to a person, or that only shadow mode
// let through, is also counted by its agent, its tool and its code.
func (s *Store) Tally(c *task.Change, tool string) {
	key := tallyKey{hour: c.Now.Truncate(time.Hour).UnixMilli(), outcome: string(c.Outcome.Category())}
	if c.Outcome.Asks || c.Outcome.Would != "" {
		key.agent = c.Task.Agent
		key.tool = tool
		key.code = string(c.Outcome.Code)
	}
	if key.outcome != "" {
		s.tallies.add(key, 1)
	}
}

// SaveTallies stores the counts that wait in memory.
func (s *Store) SaveTallies() error {
	s.tallies.mu.Lock()
	counts := s.tallies.counts
	s.tallies.counts = nil
	s.tallies.mu.Unlock()
	if len(counts) == 0 {
		return nil
	}
	// Every replica updates the rows in the same order, so that two cannot deadlock.
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b tallyKey) int {
		return cmp.Or(cmp.Compare(a.hour, b.hour), strings.Compare(a.outcome+a.agent+a.tool+a.code, b.outcome+b.agent+b.tool+b.code))
	})
	err := s.do(func(b *batch) error {
		for _, k := range keys {
			b.exec(`INSERT INTO tallies (hour, outcome, agent, tool, code, calls) VALUES ($1, $2, $3, $4, $5, $6)
				ON CONFLICT (hour, outcome, agent, tool, code) DO UPDATE SET calls = tallies.calls + excluded.calls`,
				k.hour, k.outcome, k.agent, k.tool, k.code, counts[k])
		}
		return nil
	})
	if err != nil {
		for key, n := range counts {
			s.tallies.add(key, n)
		}
	}
	return err
}

// maxFrequent is how many of the most frequent reasons to stop a call are listed.
const maxFrequent = 20

// Stats sums the checks since the start of the hour in which a time falls.
func (s *Store) Stats(ctx context.Context, since time.Time) (stats task.Stats, err error) {
	args := []any{since.Truncate(time.Hour).UnixMilli()}
	var hour, calls int64
	var outcome task.Category
	err = each(ctx, s.db, "SELECT hour, outcome, SUM(calls) FROM tallies WHERE hour >= $1 GROUP BY hour, outcome ORDER BY hour", args,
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
	stats.Frequent, err = all(ctx, s.db, `SELECT outcome, agent, tool, code, SUM(calls) FROM tallies WHERE hour >= $1 AND code <> ''
		GROUP BY outcome, agent, tool, code ORDER BY 5 DESC, tool LIMIT $2`, append(args, maxFrequent),
		func(f *task.Frequent) []any { return []any{&f.Category, &f.Agent, &f.Tool, &f.Code, &f.Calls} })
	for i, f := range stats.Frequent {
		stats.Frequent[i].Why = f.Code.Words(f.Tool)
	}
	return stats, err
}
