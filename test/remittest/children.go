package remittest

import "github.com/remit/remit/broker/task"

// Child starts a child of a task from a plan in YAML, as the code around that task's agent would.
func (r *Remit) Child(parent task.Created, plan string) task.Created {
	r.t.Helper()
	child, err := r.Admin.As(parent.EnforcerToken).Child(r.t.Context(), parent.ID, task.ChildRequest{Permissions: Plan(r.t, plan)}, "")
	Must(r.t, err)
	return child
}
