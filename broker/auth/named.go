package auth

import "strings"

// Named gives the person of that name, who is known by some other way than a token, if this
// configuration could let them in. Their groups are not known, so sure is false when those decide it.
func (o *OIDC) Named(name string) (p Principal, possible, sure bool) {
	if o == nil {
		return Principal{}, false, false
	}
	p = Principal{Name: name, Issuer: o.Issuer}
	if _, domain, isAddress := strings.CutLast(name, "@"); isAddress {
		p.Domain = strings.ToLower(domain)
	}
	p.Role = o.role(p)
	member := p
	member.Groups = o.AllowedGroups
	return p, o.admits(member), o.admits(p)
}
