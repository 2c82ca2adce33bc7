package broker

import "github.com/remit/remit/broker/auth"

// Person gives the approver or admin of that name, for a channel that knows people without their
// tokens. Found is false if the rules let no such person in. Sure is false if that depends on sign-in
// groups, which only a sign-in shows.
func (b *Broker) Person(name string) (p auth.Principal, found, sure bool) {
	rules := b.Rules()
	for _, role := range []auth.Role{auth.Approver, auth.Admin} {
		if rules.Principals.Has(name, role) {
			return auth.Principal{Name: name, Role: role}, true, true
		}
	}
	return rules.OIDC.Named(name)
}
