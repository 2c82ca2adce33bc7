package grants

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Form is the OpenFGA type of a permission's objects.
type Form string

// The forms.
const (
	// WholeTool is tool:NAME, for a permission with no constraint.
	WholeTool Form = "tool"
	// PerValue is tool_resource:NAME/VALUE for each listed value of a tool's only
	// constrainable argument.
	PerValue Form = "tool_resource"
	// Opaque is grant:TASK/ID, for every other permission.
	Opaque Form = "grant"
)

// Tuple is a tuple as OpenFGA stores it.
type Tuple struct {
	User      string    `json:"user"`
	Relation  string    `json:"relation"`
	Object    string    `json:"object"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Subject is a task as the user of a tuple.
func Subject(taskID string) string { return "task:" + taskID }

// TaskID gives the task that the tuple is for, or "".
func (t Tuple) TaskID() string {
	id, isTask := strings.CutPrefix(t.User, Subject(""))
	id, _, _ = strings.Cut(id, "/")
	if !isTask {
		return ""
	}
	return id
}

// CanCall is the relation of a task to the objects of every [Form].
const CanCall = "can_call"

// CallTuple lets a task call an object.
func CallTuple(taskID, object string) Tuple {
	return Tuple{User: Subject(taskID), Relation: CanCall, Object: object}
}

// StandingTuple lets every task call a tool.
func StandingTuple(tool string) Tuple { return CallTuple("*", ToolObject(tool)) }

// Tuples lists all that is written for a permission.
func (p *Permission) Tuples(taskID string, until time.Time) []Tuple {
	tuples := p.domainTuples(taskID, until)
	for _, object := range p.Objects(taskID) {
		tuples = append(tuples, Tuple{Subject(taskID), CanCall, object, until})
	}
	return tuples
}

// maxObject is the longest object that OpenFGA takes.
const maxObject = 256

func (p *Permission) form(tool *catalog.Tool) Form {
	var constrainable []Constraint
	unconstrained := true
	for _, a := range tool.Args {
		c, mentioned := p.Arguments[a.Path]
		if a.Role.Constrainable() {
			constrainable, unconstrained = append(constrainable, c), unconstrained && c.Any && len(c.Except) == 0
		} else if mentioned && !c.Any {
			return Opaque
		}
	}
	switch {
	case p.Exact != "":
		return Opaque
	case unconstrained:
		return WholeTool
	case len(constrainable) == 1 && !constrainable[0].admitsUnlisted() && len(constrainable[0].OneOf) > 0:
		return PerValue
	default:
		return Opaque
	}
}

// ToolObject is the object for every call of a tool.
func ToolObject(tool string) string { return string(WholeTool) + ":" + tool }

// valueObject escapes a value, and hashes one that is too long behind a mark
// that no escaped value holds.
func valueObject(tool, text string) string {
	prefix := string(PerValue) + ":" + tool + "/"
	if object := prefix + canon.Escape(text, "@.+_-/=~"); len(object) <= maxObject {
		return object
	}
	sum := sha256.Sum256([]byte(text))
	return prefix + "%%" + hex.EncodeToString(sum[:])
}

// Objects lists the objects on which a task gets can_call for this permission.
func (p *Permission) Objects(taskID string) []string {
	switch p.Form {
	case WholeTool:
		return []string{ToolObject(p.Tool)}
	case PerValue:
		var objects []string
		for _, c := range p.Arguments {
			for _, s := range c.OneOf {
				objects = append(objects, valueObject(p.Tool, s.Text))
			}
		}
		return objects
	default:
		return []string{string(Opaque) + ":" + taskID + "/" + p.ID}
	}
}

// ObjectsFor lists the objects that OpenFGA must all confirm for a call that
// the permission allows. There is always at least one.
func (p *Permission) ObjectsFor(taskID string, call *Call) []string {
	var objects []string
	for path, c := range p.Arguments {
		if a := call.Tool.Arguments[path]; p.Form == PerValue && !c.Any && len(c.OneOf) > 0 {
			for _, v := range call.held[a].values {
				listed := max(c.indexOf(a, v), 0) // A usual value, or the switch of a dry run, goes by the first.
				objects = append(objects, valueObject(p.Tool, c.OneOf[listed].Text))
			}
		}
	}
	if len(objects) == 0 {
		return p.Objects(taskID)[:1]
	}
	slices.Sort(objects)
	return slices.Compact(objects)
}
