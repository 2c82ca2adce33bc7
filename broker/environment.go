package broker

import (
	"context"
	"os"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Environment gives all that a user's values are looked up in: the task's context,
// the servers as that user sees them, and this machine's disk.
func Environment(ctx context.Context, upstreams Upstreams, user string, facts grants.Context) grants.Environment {
	return grants.Environment{Context: facts, Lookups: lookups{ctx, upstreams, user}, Disk: os.DirFS("/")}
}

// environment is [Environment] for a task, under the service's rules.
func (r *Rules) environment(ctx context.Context, t *task.Task) grants.Environment {
	env := Environment(ctx, r.Upstreams, t.User, t.Root().Context)
	env.Own = r.OwnFiles
	return env
}

// lookups asks the upstreams for one user, during one request.
type lookups struct {
	ctx       context.Context
	upstreams Upstreams
	user      string
}

func (l lookups) Find(kind *catalog.Kind, name string) ([]catalog.Entry, error) {
	return l.upstreams.Find(l.ctx, l.user, kind, name)
}

func (l lookups) NamesOf(kind *catalog.Kind, id string) ([]string, error) {
	return l.upstreams.NamesOf(l.ctx, l.user, kind, id)
}
