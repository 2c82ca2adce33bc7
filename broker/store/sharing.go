package store

import (
	"reflect"
	"slices"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// sharing keeps one copy of each permission for all the cached tasks that were
// granted it, as those of one saved plan are. It counts their memory too.
type sharing struct {
	byWords map[[3]string]*grants.Permission
	holders map[*grants.Permission]int
	bytes   int
}

func wordsOf(p *grants.Permission) [3]string { return [3]string{p.ID, p.Serves, p.Summary} }

// hold gives an equal task that uses the shared permissions, until it is released.
func (s *sharing) hold(t *task.Task) *task.Task {
	held := *t
	held.Grants = slices.Clone(t.Grants)
	for i := range held.Grants {
		p := held.Grants[i].Permission
		if s.holders[p] == 0 {
			if first := s.byWords[wordsOf(p)]; first != nil && reflect.DeepEqual(first, p) {
				p = first
			} else {
				s.byWords[wordsOf(p)] = p
				s.bytes += weighPermission(p)
			}
		}
		s.holders[p]++
		held.Grants[i].Permission = p
	}
	s.bytes += weigh(&held)
	return &held
}

func (s *sharing) release(t *task.Task) {
	s.bytes -= weigh(t)
	for _, g := range t.Grants {
		p := g.Permission
		if s.holders[p]--; s.holders[p] > 0 {
			continue
		}
		delete(s.holders, p)
		if s.bytes -= weighPermission(p); s.byWords[wordsOf(p)] == p {
			delete(s.byWords, wordsOf(p))
		}
	}
}

// weigh estimates a task's memory, less that of its grants' permissions.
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
	n := permission + 2*len(p.Summary) // The summary has every value's text.
	for _, c := range p.Arguments {
		n += constraint + value*len(c.OneOf)
	}
	return n
}
