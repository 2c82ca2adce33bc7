package store

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"strings"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

// reviewerKeys gives the names of people and of groups as the table of reviewers has them.
func reviewerKeys(people, groups []string) (keys []string) {
	for _, name := range people {
		keys = append(keys, "user:"+canon.User(name))
	}
	for _, group := range groups {
		keys = append(keys, "group:"+group)
	}
	return keys
}

// saveReviewers stores whom an approval is put to now, if it is a review.
func (b *batch) saveReviewers(taskID string, a *task.Approval) {
	if a.Review == nil {
		return
	}
	var groups []string
	for _, q := range a.Review.Quorums {
		groups = append(groups, q.Groups...)
	}
	b.exec("DELETE FROM reviewers WHERE task_id = $1 AND approval_id = $2", taskID, a.ID)
	for _, key := range reviewerKeys(a.Review.Named(), groups) {
		b.exec("INSERT INTO reviewers (task_id, approval_id, reviewer) VALUES ($1, $2, $3)", taskID, a.ID, key)
	}
}

// whereOwnOrReviewed narrows a query of approvals to a person's own, and the reviews that name them or one of their groups.
func whereOwnOrReviewed(p task.Person, where string, args []any) (string, []any) {
	var places []string
	for _, key := range reviewerKeys([]string{p.Name}, p.Groups) {
		args = append(args, key)
		places = append(places, fmt.Sprint("$", len(args)))
	}
	args = append(args, canon.User(p.Name))
	const condition = " AND (user_name = $%d OR id IN (SELECT approval_id FROM reviewers WHERE reviewer IN (%s)))"
	return where + fmt.Sprintf(condition, len(args), strings.Join(places, ", ")), args
}

// UnderReview gives the ids of the roots that have a waiting review.
func (s *Store) UnderReview(ctx context.Context) ([]string, error) {
	const query = `SELECT DISTINCT a.task_id FROM approvals a WHERE status = $1
		AND EXISTS (SELECT 1 FROM reviewers r WHERE r.task_id = a.task_id AND r.approval_id = a.id)`
	return all(ctx, s.db, query, []any{string(task.Pending)}, func(id *string) []any { return []any{id} })
}

// Review gives the review that the event is about, as it then stood, or nil.
func (e Event) Review() *task.Review {
	var review task.Review
	if e.review == nil || json.Unmarshal(e.review, &review, storedFormat) != nil {
		return nil
	}
	return &review
}
