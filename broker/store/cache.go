package store

import (
	"hash/maphash"
	"sync"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// cacheBytes roughly bounds the tasks kept in memory.
const cacheBytes = 96 << 20

// cache holds live tasks as last committed. It is never older than a reply that
// this process has sent.
type cache struct {
	mu    sync.RWMutex
	tasks map[string]cached
	bytes int
	// commits counts the changes to the tasks whose ids share a hash.
	commits [1024]uint64
}

type cached struct {
	task  *task.Task
	bytes int
}

var seed = maphash.MakeSeed()

func (c *cache) commitsOf(id string) *uint64 {
	return &c.commits[maphash.String(seed, id)%uint64(len(c.commits))]
}

func (c *cache) get(id string) *task.Task {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.tasks[id].task
}

// fill loads a task, and keeps it unless a commit has come between: then what
// was read may be the older.
func (c *cache) fill(id string, load func() (*task.Task, error)) (*task.Task, error) {
	commits := c.commitsOf(id)
	c.mu.RLock()
	before := *commits
	c.mu.RUnlock()
	t, err := load()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && *commits == before {
		c.set(id, t)
	}
	return t, err
}

// commit notes a task's stored state, or nil when that is not known.
func (c *cache) commit(id string, t *task.Task) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t == nil || c.tasks[id].task != t {
		*c.commitsOf(id)++
		c.set(id, t)
	}
}

func (c *cache) set(id string, t *task.Task) {
	c.bytes -= c.tasks[id].bytes
	if delete(c.tasks, id); t == nil || t.Cleaned {
		return
	}
	entry := cached{t, weigh(t)}
	c.bytes += entry.bytes
	for id, other := range c.tasks { // The map's order makes eviction random.
		if c.bytes <= cacheBytes {
			break
		}
		c.bytes -= other.bytes
		delete(c.tasks, id)
	}
	c.tasks[t.ID] = entry
}

// weigh estimates a task's memory.
func weigh(t *task.Task) int {
	const record, permission, constraint, value, yield = 750, 200, 450, 24, 160
	n := record + yield*len(t.Yields)
	add := func(p *grants.Permission) {
		n += permission + 2*len(p.Summary) // The summary has every value's text.
		for _, c := range p.Arguments {
			n += constraint + value*len(c.OneOf)
		}
	}
	for _, message := range t.Messages {
		n += len(message)
	}
	for _, fact := range t.Context.Facts {
		n += len(fact)
	}
	for _, directory := range t.Context.Directory {
		n += yield * len(directory)
	}
	for i := range t.Grants {
		add(&t.Grants[i].Permission)
	}
	for i := range t.Approvals {
		for j := range t.Approvals[i].Permissions {
			add(&t.Approvals[i].Permissions[j])
		}
	}
	return n
}
