package task

// CallRanInHost is the audit entry of a call that a person allowed in their host's own prompt.
const CallRanInHost = "call.ran_in_host"

// RanInHost is the news that a call which needed a person was put to them by their agent's host, and has
// run. It closes the question and grants nothing, since a hook's credential can approve nothing.
type RanInHost struct {
	Actor string
	// Prior is the call's record.
	Prior *CallRecord
}

func (e RanInHost) apply(c *Change) error {
	if e.Prior == nil || e.Prior.Allowed {
		return nil
	}
	const why = "it was put to the user in their agent's own prompt, and has run"
	c.log(Entry{Type: CallRanInHost, Actor: e.Actor, Tool: e.Prior.Tool, CallID: e.Prior.ID, Reason: why})
	c.withdrawQuestion(e.Prior.Hash, why)
	return nil
}
