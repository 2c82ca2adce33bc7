package slack

import (
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

// recipient is a person whom an approval is put to, and who is in the workspace.
type recipient struct {
	auth.Principal
	memberID string
	// mayClick is false when only a sign-in can show that the person is an approver.
	mayClick bool
}

// askedOf names those whom an approval is put to: a review's reviewers, or else the task's user.
func askedOf(a task.ApprovalView) (names []string) {
	if a.Review == nil {
		return []string{a.User}
	}
	for _, need := range a.Review.Needs {
		names = append(names, need.People...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// recipients finds those whom an approval is put to, and names those whom it cannot find. A member of
// the workspace is only ever one of them, and never a reviewer of their own task, however many names they have.
func (c *Channel) recipients(ctx context.Context, a task.ApprovalView) (found []recipient, missing []string, err error) {
	taken := map[string]bool{}
	if a.Review != nil {
		own, err := c.member(ctx, a.User)
		if err != nil {
			return nil, nil, err
		}
		taken[own] = true
	}
	for _, name := range askedOf(a) {
		person, isApprover, mayClick := c.approver(name)
		var id string
		if isApprover {
			if id, err = c.member(ctx, name); err != nil {
				return nil, nil, err
			}
		}
		if id == "" || taken[id] {
			missing = append(missing, name)
			continue
		}
		taken[id] = true
		found = append(found, recipient{person, id, mayClick})
	}
	return found, missing, nil
}

// approver gives the approver of that name. By listing a person, the operator vouches for their sign-in groups.
func (c *Channel) approver(name string) (p auth.Principal, found, mayClick bool) {
	p, found, sure := c.Broker.Person(name)
	return p, found, found && (sure || c.members[canon.User(name)] != "")
}

// member gives a person's id in the workspace, or "".
func (c *Channel) member(ctx context.Context, name string) (string, error) {
	if id := c.members[canon.User(name)]; id != "" || !strings.Contains(name, "@") {
		return id, nil
	}
	user, err := c.api.GetUserByEmailContext(ctx, canon.User(name))
	switch {
	case refusal(err) == "users_not_found":
		return "", nil
	case err != nil:
		return "", err
	case user.Deleted || user.IsBot:
		return "", nil
	}
	return user.ID, nil
}
