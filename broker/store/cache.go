package store

import (
	"hash/maphash"
	"sync"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// cacheBytes roughly bounds the tasks kept in memory.
const cacheBytes = 96 << 20

// cache holds live tasks as they were last committed. A commit updates the cache before
// its caller hears of it, so the cache is never behind a reply that this process has sent.
type cache struct {
	mu    sync.RWMutex
	tasks map[string]*task.Task
	sharing
	// commits counts changes to tasks, so that fill can notice one. Tasks share a counter by the hash of their ids.
	commits [1024]uint64
}

func newCache() *cache {
	return &cache{tasks: map[string]*task.Task{},
		sharing: sharing{byLabel: map[permissionLabel]*grants.Permission{}, holders: map[*grants.Permission]int{}}}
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

// fill loads a task and caches it. If a commit came during the load, the task is not
// cached, because what was loaded may be older than that commit.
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

// commit notes a task's stored state. Nil says that the state is not known, and drops the task.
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
