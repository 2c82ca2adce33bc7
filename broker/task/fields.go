package task

import "github.com/remit/remit/grants"

// Fields gives the arguments of an escalated call as a person reads them. A plan has none.
func (a ApprovalView) Fields() []grants.Field {
	if len(a.Permissions) == 0 {
		return nil
	}
	return grants.Fields(a.Arguments, a.Permissions[0])
}
