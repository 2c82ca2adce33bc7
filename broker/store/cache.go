package store

import (
	"sync"

	"github.com/remit/remit/broker/task"
)

// cacheBytes roughly bounds the tasks kept in memory.
const cacheBytes = 192 << 20

// cache holds live tasks as last committed. Only a commit fills it, so it is
// never older than a reply that this process has sent.
type cache struct {
	mu    sync.RWMutex
	tasks map[string]cached
	bytes int
}

type cached struct {
	task  *task.Task
	bytes int
}

func (c *cache) get(id string) *task.Task {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.tasks[id].task
}

func (c *cache) put(t *task.Task) {
	if c.get(t.ID) == t {
		return
	}
	if t.Cleaned {
		c.remove(t.ID)
		return
	}
	entry := cached{t, weigh(t)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tasks == nil {
		c.tasks = map[string]cached{}
	}
	c.bytes += entry.bytes - c.tasks[t.ID].bytes
	c.tasks[t.ID] = entry
	for id, other := range c.tasks { // The map's order makes eviction random.
		if c.bytes <= cacheBytes {
			break
		}
		c.bytes -= other.bytes
		delete(c.tasks, id)
	}
}

func (c *cache) remove(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytes -= c.tasks[id].bytes
	delete(c.tasks, id)
}

// weigh estimates a task's memory. A summary lists every value of its
// permission, so it stands in for them.
func weigh(t *task.Task) int {
	const record, permission, yield = 600, 1200, 160
	n := record + yield*len(t.Yields)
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
		n += permission + 4*len(t.Grants[i].Permission.Summary)
	}
	for i := range t.Approvals {
		for j := range t.Approvals[i].Permissions {
			n += permission + 4*len(t.Approvals[i].Permissions[j].Summary)
		}
	}
	return n
}
