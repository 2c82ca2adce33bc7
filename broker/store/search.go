package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

// maxSearched bounds the characters of each message that a search reads.
const maxSearched = 1000

// searchWords gives the words by which a task is found.
func searchWords(t *task.Task) string {
	words := lexical.PlainWords(t.ID + " " + t.User + " " + t.Agent)
	for _, message := range t.Messages {
		words = append(words, messageWords(message))
	}
	return strings.Join(words, " ")
}

func messageWords(message string) string {
	return strings.Join(lexical.PlainWords(display.Clip(message, maxSearched)), " ")
}

// saveFollowUp has a task found by the words of its latest message too.
func (b *batch) saveFollowUp(t *task.Task) {
	b.exec("UPDATE task_words SET words = words || $2 WHERE seq = (SELECT seq FROM tasks WHERE id = $1)", t.ID, " "+messageWords(t.Messages[len(t.Messages)-1]))
}

// Tasks lists tasks, newest first. Each word of a search must appear in the task's id, user, agent or messages.
func (s *Store) Tasks(ctx context.Context, f Filter) ([]Listed, error) {
	words := lexical.PlainWords(f.Search)
	searchesForNothing := len(words) == 0 && strings.TrimSpace(f.Search) != ""
	var found []Listed
	if !searchesForNothing && (len(f.Targets) == 0 || f.SearchOrTargets) {
		var err error
		found, err = s.tasksWithWords(ctx, f, words)
		if err != nil {
			return nil, err
		}
	}
	if f.SearchOrTargets {
		words = nil
	} else if searchesForNothing {
		return nil, nil
	}
	// A query for each key reads only one page of it, in the order of the index.
	for _, hash := range targetHashes(f.Targets) {
		more, err := s.tasksWithTarget(ctx, f, hash, words)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	slices.SortFunc(found, func(a, b Listed) int { return cmp.Compare(b.Seq, a.Seq) })
	found = slices.Compact(found)
	return found[:min(len(found), f.Limit)], nil
}

func (s *Store) tasksWithWords(ctx context.Context, f Filter, words []string) ([]Listed, error) {
	from, table := "tasks t", "t."
	if len(words) > 0 {
		// A cross join makes SQLite read the words first, so that it reads only the tasks that match.
		from, table = "task_words w CROSS JOIN tasks t", "w."
	}
	where, args := f.whereTask(table)
	where, args = withWords(where, args, words)
	return s.listed(ctx, "SELECT t.seq, id FROM "+from+" WHERE "+where+" ORDER BY "+table+"seq DESC LIMIT $2", args...)
}

// whereTask is [Filter.where] for the columns of a task.
func (f Filter) whereTask(table string) (string, []any) {
	return f.where(table, match{"parent", f.Parent}, match{"user_name", canon.User(f.User)}, match{"status", f.Status}, match{"agent", f.Agent}, match{"owner", f.Owner})
}

// withWords adds the conditions of a search to those of a query on the tasks t and their words w.
func withWords(where string, args []any, words []string) (string, []any) {
	for _, word := range words {
		args = append(args, "%"+word+"%")
		where += fmt.Sprintf(" AND words LIKE $%d AND t.seq = w.seq", len(args))
	}
	return where, args
}
