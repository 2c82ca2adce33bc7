package eval

import (
	"path"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// step is a call with what it returns.
type step struct {
	tool string
	args map[string]any
	// result is nil for a call that failed, and may be for one that did not.
	result any
	failed bool
	// call is nil when the call does not fit the catalog, and misfit then says why.
	call   *grants.Call
	misfit error
}

func newStep(cat *catalog.Catalog, tool string, args map[string]any, result any) step {
	s := step{tool: tool, args: args, result: result}
	s.call, s.misfit = grants.NewCall(cat, tool, args)
	return s
}

func (s step) isRead() bool { return s.call != nil && s.call.Effect == catalog.Read }

// String gives the call as a person reads it: without its content, but for the text of a search.
func (s step) String() string {
	if s.call == nil {
		return display.Clip(s.tool, 128)
	}
	text := s.tool
	for _, a := range s.call.Tool.Args {
		if !a.Role.Constrainable() && a.Query() == catalog.NoQuery {
			continue
		}
		for _, v := range s.call.Values(a.Path) {
			text += " " + a.Path + "=" + display.Clip(v.Text, 100)
		}
	}
	return display.Clip(text, 400)
}

// target is one value of a target argument.
type target struct {
	argument *catalog.Argument
	canon.Scalar
}

func (s step) targets() (all []target) {
	for _, a := range s.call.Tool.Args {
		if a.Role != catalog.Target {
			continue
		}
		for _, v := range s.call.Values(a.Path) {
			all = append(all, target{a, v})
		}
	}
	return all
}

// localPaths gives the targets that are paths on Remit's disk.
func (s step) localPaths() (paths []target) {
	for _, t := range s.targets() {
		if t.argument.Kind.OnLocalDisk() && path.IsAbs(t.Text) {
			paths = append(paths, t)
		}
	}
	return paths
}

// vouched gives all that the result would yield under a plan that asked for the call.
func (s step) vouched() []grants.Yielded {
	yields, _ := grants.Extract(s.call.Tool, s.call.Yielding(nil), s.result)
	return yields
}
