package task

import "time"

// Category is what became of a check, as the charts count it.
type Category string

// The categories. A call that waits is counted once, when it is put to a person.
const (
	Allowed       Category = "allowed"
	Refused       Category = "denied"
	Escalated     Category = "escalated"
	WouldDeny     Category = "would_deny"
	WouldEscalate Category = "would_escalate"
)

// Categories lists every category.
var Categories = []Category{Allowed, Refused, Escalated, WouldDeny, WouldEscalate}

// Category gives the category of a recorded check, or "" for a call that goes on waiting.
func (o Outcome) Category() Category {
	switch {
	case o.Would == Deny:
		return WouldDeny
	case o.Would == Wait:
		return WouldEscalate
	case o.Answer == Allow:
		return Allowed
	case o.Answer == Deny:
		return Refused
	case o.Asks:
		return Escalated
	default:
		return ""
	}
}

// Stats sums all tasks' checks.
type Stats struct {
	// Hours leaves out those with no check, and has the oldest first.
	Hours []Hour `json:"hours"`
	// Frequent lists what was most often escalated, or let through by shadow mode, the most frequent first.
	Frequent []Frequent `json:"frequent"`
}

// Hour counts the checks in the hour from At.
type Hour struct {
	At    time.Time          `json:"at"`
	Calls map[Category]int64 `json:"calls"`
}

// Frequent counts an agent's calls of one tool that its plans did not cover.
type Frequent struct {
	Category Category `json:"outcome"`
	Agent    string   `json:"agent"`
	Tool     string   `json:"tool"`
	Code     Code     `json:"code"`
	Why      string   `json:"why"`
	Calls    int64    `json:"calls"`
}
