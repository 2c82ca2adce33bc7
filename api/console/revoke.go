package console

import (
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
	data := struct {
		task.Revocation
		Tasks []task.View
		More  bool
	}{Revocation: revocation(v)}
	if data.Revocation == (task.Revocation{}) {
		return fault.New(fault.Invalid, "give a user, an agent or both")
	}
	for _, status := range []task.Status{task.Active, task.PendingApproval} {
		live, err := c.Broker.Tasks(v.Context(), v.person, task.Query{User: data.User, Agent: data.Agent, Status: string(status), Limit: pageSize})
		if err != nil {
			return err
		}
		data.Tasks, data.More = append(data.Tasks, live.Items...), data.More || live.Next != ""
	}
	return c.show(v, page{Name: "revoke", Title: "Revoke everything"}, data)
}

func (c Console) revokeAll(v *visit) error {
	whose := revocation(v)
	done, err := c.Broker.RevokeAll(v.Context(), v.person, whose)
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "revoked", Title: "Revoked"}, struct {
		task.Revocation
		task.Revocations
	}{whose, done})
}
