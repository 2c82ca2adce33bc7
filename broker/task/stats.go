package task

import "time"

// Outcome is what became of a check, as the charts count it.
type Outcome string

// The outcomes. A call that waits is counted once, when it is put to a person.
const (
	Allowed       Outcome = "allowed"
	Refused       Outcome = "denied"
	Escalated     Outcome = "escalated"
	WouldDeny     Outcome = "would_deny"
	WouldEscalate Outcome = "would_escalate"
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{Allowed, Refused, Escalated, WouldDeny, WouldEscalate}

// Stop says what kept a plan from covering a call. Its words come from a small set.
type Stop struct{ Tool, Why string }

// Outcome gives that of a [Check], or "" for a call that goes on waiting.
func (c *Change) Outcome() Outcome {
	switch d := c.Decision; {
	case d.Would == Deny:
		return WouldDeny
	case d.Would == Wait:
		return WouldEscalate
	case d.Decision == Allow:
		return Allowed
	case d.Decision == Deny:
		return Refused
	case c.Stop.Why != "":
		return Escalated
	default:
		return ""
	}
}

// Stats sums all tasks' checks.
type Stats struct {
	// Hours leaves out those with no check, and has the oldest first.
	Hours []Hour `json:"hours"`
	// Frequent lists what was most often escalated or spared, the most frequent first.
	Frequent []Frequent `json:"frequent"`
}

// Hour counts the checks in the hour from At.
type Hour struct {
	At    time.Time         `json:"at"`
	Calls map[Outcome]int64 `json:"calls"`
}

// Frequent counts an agent's calls of one tool that its plans did not cover.
type Frequent struct {
	Outcome Outcome `json:"outcome"`
	Agent   string  `json:"agent"`
	Tool    string  `json:"tool"`
	Why     string  `json:"why"`
	Calls   int64   `json:"calls"`
}
