package config

import (
	"maps"
	"slices"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/located"
)

// admitReviewers refuses a review that too few people could answer, and has the sign-in provider
// asked for people's groups when a review names one.
func (c *Config) admitReviewers(principals *auth.Registry) error {
	if err := c.admitReviewersOf(c.Policy.Reviews, principals); err != nil {
		return c.doc.Locate(located.Within(err, "policy", "reviews"))
	}
	for _, agent := range slices.Sorted(maps.Keys(c.Policy.Agents)) {
		if err := c.admitReviewersOf(c.Policy.Agents[agent].Reviews, principals); err != nil {
			return c.doc.Locate(located.Within(err, "policy", "agents", agent, "reviews"))
		}
	}
	return nil
}

func (c *Config) admitReviewersOf(reviews []grants.Review, principals *auth.Registry) error {
	hasNoToken := func(name string) bool { return !principals.Has(name, auth.Approver, auth.Admin) }
	for i, review := range reviews {
		q := review.Quorum()
		switch {
		case c.OIDC != nil: // Anyone may turn out to have an account there.
			c.OIDC.NeedsGroups = c.OIDC.NeedsGroups || len(q.Groups) > 0
		case len(q.Groups) > 0:
			return located.At([]any{i, "by"}, "the group %.80q needs a sign-in provider; add an oidc block, or name the people", q.Groups[0])
		case !q.Without(hasNoToken).CanBeMet():
			stranger := q.People[slices.IndexFunc(q.People, hasNoToken)]
			return located.At([]any{i, "by"}, "%d must agree, but fewer could: %.80q is not a principal with the role approver or admin", q.Count, stranger)
		}
	}
	return nil
}
