package console

import (
	"strconv"
	"strings"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

func (c Console) revoke(v *visit) error {
	t, err := c.Broker.Revoke(v.Context(), v.person, v.PathValue("id"))
	if err != nil {
		return err
	}
	return v.redirect(link("tasks/" + t.ID))
}

func revocation(v *visit) task.Revocation {
	return task.Revocation{User: strings.TrimSpace(v.FormValue("user")), Agent: strings.TrimSpace(v.FormValue("agent"))}
}

// confirmRevokeAll shows what would end, and ends nothing.
func (c Console) confirmRevokeAll(v *visit) error {
	whose := revocation(v)
	live, err := c.Broker.Revocable(v.Context(), v.person, whose)
	if err != nil {
		return err
	}
	var latest []task.View
	for _, status := range []task.Status{task.Active, task.PendingApproval} {
		found, err := c.Broker.Tasks(v.Context(), v.person, task.Query{User: whose.User, Agent: whose.Agent, Status: string(status), Limit: pageSize})
		if err != nil {
			return err
		}
		latest = append(latest, found.Items...)
	}
	return c.show(v, page{Name: "revoke", Title: "Revoke all"}, struct {
		task.Revocation
		Live  int
		Tasks []task.View
	}{whose, live, latest})
}

// revokeAll leads on to another page, so that a reload revokes nothing.
func (c Console) revokeAll(v *visit) error {
	whose := revocation(v)
	done, err := c.Broker.RevokeAll(v.Context(), v.person, whose)
	if err != nil {
		return err
	}
	return v.redirect(link("revoked", "user", whose.User, "agent", whose.Agent, "count", strconv.Itoa(done.Revoked)))
}

// revokedAll counts anew what is live, since tasks may have been started since.
func (c Console) revokedAll(v *visit) error {
	whose := revocation(v)
	revoked, err := strconv.Atoi(v.FormValue("count"))
	if err != nil || revoked < 0 {
		return fault.New(fault.Invalid, "count: must be a number of tasks")
	}
	live, err := c.Broker.Revocable(v.Context(), v.person, whose)
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "revoked", Title: "Revoked"}, struct {
		task.Revocation
		Revoked, Live int
	}{whose, revoked, live})
}
