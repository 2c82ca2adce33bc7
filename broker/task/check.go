package task

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Answer is the outcome of a check.
type Answer string

// The answers.
const (
	Allow Answer = "allow"
	Deny  Answer = "deny"
	Wait  Answer = "pending"
)

// Decision is the reply to a check.
type Decision struct {
	Decision Answer `json:"decision"`
	// Would is what enforcing would have answered, when shadow mode allowed the call.
	Would  Answer `json:"would,omitempty"`
	Reason string `json:"reason"`
	CallID string `json:"call_id"`
	// Arguments is the canonical form: execute this, not what was sent.
	Arguments  jsontext.Value `json:"arguments"`
	ApprovalID string         `json:"approval_id,omitempty"`
	// Permission is the id of the one that allowed the call.
	Permission string `json:"permission,omitempty"`
	// Repeat marks a call that was allowed before, and must not run again.
	Repeat bool `json:"repeat"`
}

// CallRecord is what is remembered of a call id.
type CallRecord struct {
	ID   string
	Tool string
	Hash string
	// Allowed is set once the call was, by Permission or as a standing tool.
	Allowed    bool
	Permission string
	// Scope is what [grants.Extract] needs of the call's arguments.
	Scope      map[string]string
	ResultHash string
}

// Match is a grant that a call lies within.
type Match struct {
	// Grant is an index into the task's grants.
	Grant int
	// Inherited must all hold in OpenFGA, or this is no match.
	Inherited []grants.Tuple
	// Confirmed is OpenFGA's answer.
	Confirmed bool
}

// Matches lists the written grants that a call lies within, unconfirmed. An
// approval of this very call comes first, to be used up.
func (t *Task) Matches(call *grants.Call, cat *catalog.Catalog, ceiling *grants.Ceiling) []Match {
	var matches []Match
	yields := grants.Vouched(t.Yields, cat)
	for i := range t.Grants {
		g := &t.Grants[i]
		if inherited, ok := g.Permission.Match(t.ID, call, yields); ok && g.Written && !ceiling.Withdraws(g.Permission, call.Tool) {
			at := len(matches)
			if g.Permission.Exact != "" {
				at = 0
			}
			matches = slices.Insert(matches, at, Match{Grant: i, Inherited: inherited})
		}
	}
	return matches
}

// Revision grows whenever [Task.Matches] could give more.
func (t *Task) Revision() int {
	n := len(t.Yields)
	for i := range t.Grants {
		if t.Grants[i].Written {
			n++
		}
	}
	return n
}

// Check decides a call. The caller has matched it and asked OpenFGA; the step
// confirms that the task is live and spends the budget.
type Check struct {
	Actor, CallID, Tool string
	// Arguments is canonical, and Hash covers it and the tool.
	Arguments jsontext.Value
	Hash      string
	// Call is nil when the call cannot be considered, and Fault says why.
	Call  *grants.Call
	Fault string
	// Forbidden says why the call is over the ceiling.
	Forbidden string
	// Barred says why the ceiling cannot judge the call, or why the task's user could not make it themselves.
	Barred  string
	Catalog *catalog.Catalog
	Ceiling *grants.Ceiling
	// Standing is OpenFGA's confirmation of a standing tool.
	Standing bool
	Matches  []Match
	// Revision is the task's when Matches was worked out.
	Revision int
	Prior    *CallRecord
	// Origins is nil until the step asks for it with [ErrUntraced].
	Origins []grants.Origin
	// NewID makes the id of an escalation.
	NewID func() string
}

func (e Check) apply(c *Change) error {
	live := !c.Task.Status.Ended()
	entry := len(c.Entries)
	c.log(Entry{}) // The decision stands before what it causes.
	d, err := e.decide(c)
	if err != nil {
		return err
	}
	d.CallID, d.Arguments = e.CallID, e.Arguments
	c.Decision = d
	c.Entries[entry] = Entry{At: c.Now, Type: CallChecked, Actor: e.Actor, Tool: e.Tool, CallID: e.CallID,
		Decision: d.Decision, Would: d.Would, Repeat: d.Repeat, Reason: d.Reason, ApprovalID: d.ApprovalID}
	if e.Call != nil {
		c.Entries[entry].Targets = logged(e.Call.Targets(), d.Decision == Allow)
	}
	if d.Permission != "" {
		c.Entries[entry].Permissions = []string{d.Permission}
	}
	if d.Decision == Allow && !d.Repeat {
		c.Call = &CallRecord{ID: e.CallID, Tool: e.Tool, Hash: e.Hash, Allowed: true, Permission: d.Permission, Scope: e.Call.ResultScope()}
	} else if e.Prior == nil && live {
		c.Call = &CallRecord{ID: e.CallID, Tool: e.Tool, Hash: e.Hash}
	}
	return nil
}

func deny(reason string) Decision { return Decision{Decision: Deny, Reason: reason} }

func (e Check) decide(c *Change) (Decision, error) {
	t := c.Task
	switch {
	case t.Status.Ended():
		return deny(fmt.Sprintf("the task is %s: %s", t.Status, t.Reason)), nil
	case t.Unapproved && !e.Ceiling.Shadow:
		c.end(Denied, "", "nobody approved its plan, since that was made in shadow mode, which is now off")
		return deny("the task is denied: " + c.Task.Reason), nil
	case e.Prior != nil && e.Prior.Hash != e.Hash:
		return deny("this call_id belongs to a call with another tool or other arguments"), nil
	case e.Call == nil:
		return deny(e.Fault), nil
	case e.Forbidden != "":
		return e.offPlan(c, e.Forbidden), nil
	case e.Barred != "":
		return deny(e.Barred), nil
	case e.Standing:
		return Decision{Decision: Allow, Reason: "it is a standing tool", Repeat: e.repeats()}, nil
	case e.Ceiling.Stands(e.Tool):
		return deny("OpenFGA does not confirm this standing tool"), nil
	case t.Status == PendingApproval:
		return e.wait(c, t.findApproval(func(a *Approval) bool { return a.Kind == Plan }), "the task's plan is not granted yet"), nil
	}
	if d, allowed := e.allow(c); allowed {
		return d, nil
	}
	if e.Revision != t.Revision() {
		return Decision{}, ErrStale
	}
	return e.refuse(c)
}

func (e Check) repeats() bool { return e.Prior != nil && e.Prior.Allowed }

func (e Check) allow(c *Change) (Decision, bool) {
	t := c.Task
	for _, m := range e.Matches {
		if p := t.Grants[m.Grant].Permission; m.Confirmed && e.repeats() && e.Prior.Permission == p.ID {
			return Decision{Decision: Allow, Reason: "it repeats an allowed call", Permission: p.ID, Repeat: true}, true
		}
	}
	for _, m := range e.Matches {
		p := t.Grants[m.Grant].Permission
		if !m.Confirmed || !t.HasBudget(p) || e.Ceiling.AlwaysAsks(e.Tool) && p.Exact == "" || t.bars(m.Grant, e.Call) {
			continue
		}
		c.withdrawQuestion(e.Hash)
		t = c.Task
		if p.MaxCalls > 0 && !e.repeats() {
			next := *t
			next.Spent = map[string]int{}
			maps.Copy(next.Spent, t.Spent)
			next.Spent[p.ID]++
			c.Task, c.Spend = &next, p.ID
		}
		return Decision{Decision: Allow, Reason: "permission " + p.ID + " allows it", Permission: p.ID, Repeat: e.repeats()}, true
	}
	return Decision{}, false
}
