package store

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

func TestAReadThatACommitOvertakesIsNotKept(t *testing.T) {
	live := &task.Task{ID: "a", Status: task.Active}
	for name, committed := range map[string]*task.Task{"ended": {ID: "a", Status: task.Revoked}, "cleaned": {ID: "a", Cleaned: true}, "unknown": nil} {
		c := newCache()
		_, _ = c.fill("a", func() (*task.Task, error) { c.commit("a", committed); return live, nil })
		if kept := c.get("a"); kept != nil && kept.Status == task.Active {
			t.Errorf("%s: the older task is served", name)
		}
		if _, _ = c.fill("a", func() (*task.Task, error) { return live, nil }); c.get("a").Status != task.Active {
			t.Errorf("%s: a later read is not kept", name)
		}
	}
}

func TestTheCacheStaysWithinItsBoundAndKeepsTheNewest(t *testing.T) {
	c, prompt := newCache(), []string{strings.Repeat("x", 1<<20)}
	for i := range 2 * cacheBytes >> 20 {
		id := fmt.Sprint(i)
		if c.commit(id, &task.Task{ID: id, Messages: prompt}); c.get(id) == nil || len(c.tasks) > cacheBytes>>20 {
			t.Fatalf("after %d tasks it holds %d", i+1, len(c.tasks))
		}
	}
}

func TestTasksShareEqualPermissionsAndNoOthers(t *testing.T) {
	c := newCache()
	values := map[string]string{"a": "x", "b": "x", "c": "y"}
	for _, id := range []string{"a", "b", "c"} {
		p := &grants.Permission{Summary: "The same words.", Arguments: map[string]grants.Constraint{"to": {Bounds: grants.Bounds{OneOf: canon.Strings(values[id])}}}}
		c.commit(id, &task.Task{ID: id, Grants: []task.Grant{{Permission: p}}})
	}
	of := func(id string) *grants.Permission { return c.get(id).Grants[0].Permission }
	if of("a") != of("b") || of("c").Arguments["to"].OneOf[0].Text != "y" {
		t.Errorf("they hold %p, %p and %+v", of("a"), of("b"), of("c"))
	}
	for id := range values {
		c.commit(id, nil)
	}
	if c.bytes != 0 || len(c.holders)+len(c.byLabel) != 0 {
		t.Errorf("an empty cache holds %+v", c.sharing)
	}
}
