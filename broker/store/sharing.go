package store

import (
	"reflect"
	"slices"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// sharing keeps one copy of a permission for all the cached tasks that have it, which saves
// memory when many tasks come from one saved plan. It also estimates the cache's size.
type sharing struct {
	// byLabel finds a shared permission that may equal a new one.
	byLabel map[permissionLabel]*grants.Permission
	// holders counts the grants of cached tasks that point to each permission.
	holders map[*grants.Permission]int
	bytes   int
}

// permissionLabel is a cheap key for a permission. Equal permissions have equal labels, but so may others.
type permissionLabel struct{ id, serves, summary string }

func labelOf(p *grants.Permission) permissionLabel { return permissionLabel{p.ID, p.Serves, p.Summary} }

// hold gives a copy of a task that points to the shared permissions. The copy counts
// towards the cache's size until it is released.
func (s *sharing) hold(t *task.Task) *task.Task {
	held := *t
	held.Grants = slices.Clone(t.Grants)
	for i := range held.Grants {
		p := s.share(held.Grants[i].Permission)
		s.holders[p]++
		held.Grants[i].Permission = p
	}
	s.bytes += weigh(&held)
	return &held
}

// share gives the shared copy of a permission. If there is none, the permission becomes it.
func (s *sharing) share(p *grants.Permission) *grants.Permission {
	if s.holders[p] > 0 {
		return p
	}
	if shared := s.byLabel[labelOf(p)]; shared != nil && reflect.DeepEqual(shared, p) {
		return shared
	}
	s.byLabel[labelOf(p)] = p
	s.bytes += weighPermission(p)
	return p
}

// release undoes hold, and forgets each permission that no other task has.
func (s *sharing) release(t *task.Task) {
	s.bytes -= weigh(t)
	for _, g := range t.Grants {
		p := g.Permission
		s.holders[p]--
		if s.holders[p] > 0 {
			continue
		}
		delete(s.holders, p)
		s.bytes -= weighPermission(p)
		if s.byLabel[labelOf(p)] == p {
			delete(s.byLabel, labelOf(p))
		}
	}
}

// weigh estimates the bytes of memory that a task takes, without its grants' permissions.
func weigh(t *task.Task) int {
	const record, grant, yield = 720, 16, 160
	n := record + grant*len(t.Grants) + yield*len(t.Yields)
	for _, message := range t.Messages {
		n += len(message)
	}
	for _, fact := range t.Context.Facts {
		n += len(fact)
	}
	for _, directory := range t.Context.Directory {
		n += yield * len(directory)
	}
	for i := range t.Approvals {
		for j := range t.Approvals[i].Permissions {
			n += weighPermission(&t.Approvals[i].Permissions[j])
		}
	}
	return n
}

func weighPermission(p *grants.Permission) int {
	const permission, constraint, value = 320, 450, 24
	n := permission + 2*len(p.Summary) // The summary repeats the text of every value, so its length is counted twice.
	for _, c := range p.Arguments {
		n += constraint + value*len(c.OneOf)
	}
	return n
}
