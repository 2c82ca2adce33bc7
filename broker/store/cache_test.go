package store

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
)

func TestAReadThatACommitOvertakesIsNotKept(t *testing.T) {
	live := &task.Task{ID: "a", Status: task.Active}
	for name, committed := range map[string]*task.Task{"ended": {ID: "a", Status: task.Revoked}, "cleaned": {ID: "a", Cleaned: true}, "unknown": nil} {
		c := cache{tasks: map[string]cached{}}
		_, _ = c.fill("a", func() (*task.Task, error) { c.commit("a", committed); return live, nil })
		if c.get("a") == live {
			t.Errorf("%s: the older task is served", name)
		}
		if _, _ = c.fill("a", func() (*task.Task, error) { return live, nil }); c.get("a") != live {
			t.Errorf("%s: a later read is not kept", name)
		}
	}
}

func TestTheCacheStaysWithinItsBoundAndKeepsTheNewest(t *testing.T) {
	c, prompt := cache{tasks: map[string]cached{}}, []string{strings.Repeat("x", 1<<20)}
	for i := range 2 * cacheBytes >> 20 {
		id := fmt.Sprint(i)
		if c.commit(id, &task.Task{ID: id, Messages: prompt}); c.get(id) == nil || len(c.tasks) > cacheBytes>>20 {
			t.Fatalf("after %d tasks it holds %d", i+1, len(c.tasks))
		}
	}
}
