package task

import (
	"encoding/json/jsontext"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Attempt is a call that an agent wants to make.
type Attempt struct {
	ID, Tool string
	// Arguments is what would be executed, and Hash covers it and the tool.
	Arguments jsontext.Value
	Hash      string
	// Call is nil when the arguments do not fit a tool of the catalog.
	Call *grants.Call
	// Attempted holds what can be read of the targets when Call is nil.
	Attempted grants.Targets
}

// Limits on a call that is put to a person, in bytes.
const (
	maxShownTargets   = 64 << 10
	maxShownArguments = 2 * MaxBody
)

func (a Attempt) tooLargeToShow() bool {
	size := 0
	for _, values := range a.Call.Targets() {
		for _, v := range values {
			size += len(v.Text) + len(", ")
		}
	}
	return size > maxShownTargets || len(a.Arguments) > maxShownArguments
}

// Rules are the operator's rules for one task, as they are now.
type Rules struct {
	Catalog *catalog.Catalog
	Ceiling *grants.Ceiling
}

// Terms gives what the width and the wording of the task's permissions depend on. A child's plan
// can only narrow, so nothing in it is refused for want of a person.
func (t *Task) Terms(rules Rules) grants.Terms {
	denials, _ := t.Denials(rules.Catalog)
	return grants.Terms{Catalog: rules.Catalog, Ceiling: rules.Ceiling, Environment: grants.Environment{Context: t.Context},
		Attended: t.Mode == Interactive || t.IsChild(), Held: t.Held(), Denials: denials, Declined: t.Declined()}
}

// Facts are all that [Judge] needs to know and cannot work out from the task, the call and the rules
// without I/O or much time. The broker gathers them before the check's transaction.
type Facts struct {
	// Objection is what stops the call whatever the plan says, or is empty.
	Objection Code
	// Detail says in words what the objection is, or else which argument is outside the plan.
	Detail string
	// StandingConfirmed is OpenFGA's answer for a standing tool.
	StandingConfirmed bool
	// Matches holds the grants that the call lies within.
	Matches []Match
	// BeingWritten is set when the call lies within a grant whose tuples are not written yet.
	BeingWritten bool
	// Revision is the task's when the facts were gathered.
	Revision int
	// Prior is what is remembered of the call's id, or nil. The transaction reads it.
	Prior *CallRecord
	// Ancestors holds what follows from the plan of each of a child's ancestors, from the root down.
	Ancestors []Facts
}

// ofAncestor gives the facts about one of a child's ancestors. A call that the child repeats
// has been paid for, so the ancestor takes it as a repeat under any permission that still holds.
func (f Facts) ofAncestor(child *Task, i int) Facts {
	facts := f.Ancestors[i]
	if !f.repeats() {
		return facts
	}
	facts.Prior = &CallRecord{Allowed: true}
	if held := slices.IndexFunc(facts.Matches, func(m Match) bool { return m.Confirmed }); held >= 0 {
		facts.Prior.Permission = child.Ancestors[i].Grants[facts.Matches[held].Grant].Permission.ID
	}
	return facts
}

func (f Facts) repeats() bool { return f.Prior != nil && f.Prior.Allowed }

// CallRecord is what is remembered of a call id.
type CallRecord struct {
	ID   string
	Tool string
	Hash string
	// Allowed is set once the call has been allowed, by Permission or as a standing tool.
	Allowed    bool
	Permission string
	Yielding   grants.Yielding
	ResultHash string
}

// Match is a grant that a call lies within.
type Match struct {
	// Grant is an index into the task's grants.
	Grant int
	// Inherited must all hold in OpenFGA, or this is no match.
	Inherited []grants.Tuple
	// Confirmed is OpenFGA's answer about the grant's own tuples.
	Confirmed bool
}

// Match gives the facts that follow from holding a call against the task's grants. OpenFGA
// has yet to confirm them. An approval of this very call comes first, so that it is used up, and looking around last.
func (t *Task) Match(call *grants.Call, rules Rules) Facts {
	facts := Facts{Revision: t.Revision()}
	yields := grants.Vouched(t.Yields, rules.Catalog)
	var exploring []Match
	for i, g := range t.Grants {
		inherited, within := g.Permission.Match(t.ID, call, yields)
		switch {
		case !within || rules.Ceiling.Withdraws(g.Permission, call.Tool):
		case !g.Written:
			facts.BeingWritten = facts.BeingWritten || len(inherited) == 0
		case g.Permission.Exact != "":
			facts.Matches = slices.Insert(facts.Matches, 0, Match{Grant: i})
		case g.Permission.Explore:
			exploring = append(exploring, Match{Grant: i, Inherited: inherited})
		default:
			facts.Matches = append(facts.Matches, Match{Grant: i, Inherited: inherited})
		}
	}
	facts.Matches = append(facts.Matches, exploring...)
	return facts
}

// Misfit says which of a call's arguments is outside the task's grants, and what they allow.
func (t *Task) Misfit(call *grants.Call, rules Rules) string {
	terms := grants.Terms{Catalog: rules.Catalog, Ceiling: rules.Ceiling, Held: t.granted()}
	return terms.Misfit(call, grants.Vouched(t.Yields, rules.Catalog))
}

// Revision grows whenever [Task.Match] could find more, for the task or for an ancestor.
func (t *Task) Revision() int {
	n := len(t.Yields) + len(t.Grants)
	for _, g := range t.Grants {
		if g.Written {
			n++
		}
	}
	for _, ancestor := range t.Ancestors {
		n += ancestor.Revision()
	}
	return n
}
