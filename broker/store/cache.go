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
	tasks map[string]*task.Task
	sharing
	// commits counts the changes to the tasks whose ids share a hash.
	commits [1024]uint64
}

func newCache() *cache {
	return &cache{tasks: map[string]*task.Task{},
		sharing: sharing{byWords: map[[3]string]*grants.Permission{}, holders: map[*grants.Permission]int{}}}
}

var seed = maphash.MakeSeed()

func (c *cache) commitsOf(id string) *uint64 {
	return &c.commits[maphash.String(seed, id)%uint64(len(c.commits))]
}

func (c *cache) get(id string) *task.Task {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.tasks[id]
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
	if t == nil || c.tasks[id] != t {
		*c.commitsOf(id)++
		c.set(id, t)
	}
}

func (c *cache) set(id string, t *task.Task) {
	if old := c.tasks[id]; old != nil {
		c.evict(old)
	}
	if t == nil || t.Cleaned {
		return
	}
	t = c.hold(t)
	for _, other := range c.tasks { // The map's order makes eviction random.
		if c.bytes <= cacheBytes {
			break
		}
		c.evict(other)
	}
	c.tasks[t.ID] = t
}

func (c *cache) evict(t *task.Task) {
	c.release(t)
	delete(c.tasks, t.ID)
}
