package grants

// NeedsChoice reports whether the constraint admits nothing unless an approver chooses one of its candidates.
func (c Constraint) NeedsChoice() bool {
	return len(c.Candidates) > 0 && c.admitsNoValue() && !c.Absent
}
