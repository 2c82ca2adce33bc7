package auth

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/broker/fault"
)

func (o *OIDC) userClaim() string { return cmp.Or(o.UserClaim, "email") }

func (o *OIDC) groupsClaim() string { return cmp.Or(o.GroupsClaim, "groups") }

func (o *OIDC) usesGroups() bool {
	return o.NeedsGroups || len(o.AdminGroups) > 0 || o.AllowedGroups != nil
}

// lacksClaims reports whether [OIDC.person] would miss something in an ID token.
func (o *OIDC) lacksClaims(said claims) bool {
	_, known := said.verification()
	usesAddress := o.userClaim() == "email" || o.AllowedDomains != nil
	lacksAddress := said.address() == "" || !known && !o.TrustEmail
	lacksName := o.userClaim() != "email" && !said.has(o.userClaim())
	return usesAddress && lacksAddress || lacksName || o.usesGroups() && !said.has(o.groupsClaim())
}

// person gives whom the claims describe, if this configuration lets them in.
func (o *OIDC) person(said claims) (Principal, error) {
	p := Principal{Name: said.text(o.userClaim()), Issuer: o.Issuer, Groups: said.list(o.groupsClaim())}
	verified, known := said.verification()
	trusted := verified || !known && o.TrustEmail
	if trusted {
		p.Domain = said.domain()
	}
	namedByAddress := o.userClaim() == "email"
	if namedByAddress {
		p.Name = said.address()
	}
	p.Role = o.role(p)
	switch {
	case p.Name == "":
		return Principal{}, fault.New(fault.Unauthenticated, "the token has no claim %s", o.userClaim())
	case namedByAddress && !trusted && known:
		return Principal{}, fault.New(fault.Unauthenticated, "the provider has not verified this email address")
	case namedByAddress && !trusted:
		return Principal{}, fault.New(fault.Unauthenticated,
			"the provider has not verified this email address, or does not say so; the operator can set oidc.trust_email or oidc.user_claim")
	case o.admits(p):
		return p, nil
	case o.usesGroups() && said.omitsGroups():
		return Principal{}, fault.New(fault.Unauthenticated,
			"the provider left out your groups, as there are too many; the operator can have it send only those assigned to this application")
	default:
		return Principal{}, fault.New(fault.Unauthenticated, "%.100s is not in a domain or group that may sign in here", p.Name)
	}
}

func (o *OIDC) role(p Principal) Role {
	if slices.ContainsFunc(o.Admins, p.Is) || p.isInAny(o.AdminGroups) {
		return Admin
	}
	return Approver
}

func (o *OIDC) admits(p Principal) bool {
	inDomain := o.AllowedDomains == nil || slices.ContainsFunc(o.AllowedDomains, func(domain string) bool {
		return strings.ToLower(strings.TrimPrefix(domain, "@")) == p.Domain
	})
	inGroup := o.AllowedGroups == nil || p.isInAny(o.AllowedGroups)
	return p.Role == Admin || inDomain && inGroup
}

func (p Principal) isInAny(groups []string) bool {
	return slices.ContainsFunc(p.Groups, func(group string) bool { return slices.Contains(groups, group) })
}

// Holds reports whether this configuration would still let a person in, with their role.
func (o *OIDC) Holds(p Principal) bool {
	return o != nil && p.Issuer == o.Issuer && p.Role == o.role(p) && o.admits(p)
}
