package task

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants"
)

// Receipt is the reply to a reported result.
type Receipt struct {
	CallID string `json:"call_id"`
	// Yielded counts the values that the result added to the task.
	Yielded int `json:"yielded"`
	// Note says why it added none, when that is not plain.
	Note string `json:"note,omitempty"`
}

// Result reports what an allowed call returned. The first report wins.
type Result struct {
	Actor string
	Prior *CallRecord
	// Hash identifies the result, and Yields holds what was extracted from it.
	Hash      string
	Yields    []grants.Yielded
	Sightings grants.Sightings
	Note      string
	// Content is the result itself, for a policy that records.
	Content jsontext.Value
	Rules   Rules
}

// ErrNotAllowed refuses a result for a call that was never allowed.
var ErrNotAllowed = fault.New(fault.Conflict, "only an allowed call takes a result")

func (e Result) apply(c *Change) error {
	c.Receipt = Receipt{CallID: e.Prior.ID, Note: e.Note}
	switch {
	case c.Task.Status.Ended():
		return fault.New(fault.Conflict, "the task is %s", c.Task.Status)
	case !e.Prior.Allowed:
		return ErrNotAllowed
	case e.Prior.ResultHash == e.Hash:
		c.Receipt.Note = "this result was reported before"
		return nil
	case e.Prior.ResultHash != "":
		return fault.New(fault.Conflict, "a different result was reported for this call")
	}
	root := c.root()
	fresh := root.Task.unknown(e.Yields)
	if len(root.Task.Yields)+len(fresh) > grants.MaxTaskYields {
		fresh, c.Receipt.Note = nil, fmt.Sprintf("the task would hold more than %d values, so this result yields nothing", grants.MaxTaskYields)
	}
	if len(fresh) > 0 {
		next := *root.Task
		next.Yields = slices.Concat(next.Yields, fresh)
		root.Task, root.Yields, c.Receipt.Yielded = &next, fresh, len(fresh)
	}
	record := *e.Prior
	record.ResultHash, c.Call, root.Sightings = e.Hash, &record, e.Sightings
	reason := c.Receipt.Note
	if reason == "" {
		reason = fmt.Sprintf("new values: %d", len(fresh))
	}
	c.log(Entry{Type: CallReported, Actor: e.Actor, Tool: record.Tool, CallID: record.ID, Reason: reason, Content: recorded(e.Content, e.Rules)})
	return nil
}

// unknown gives the yields that the task does not hold yet.
func (t *Task) unknown(yields []grants.Yielded) []grants.Yielded {
	if len(yields) == 0 {
		return nil
	}
	held := map[[5]string]bool{}
	for _, y := range t.Yields {
		if y.Tool == yields[0].Tool {
			held[y.Key()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(yields), func(y grants.Yielded) bool { return held[y.Key()] })
}
