package auth

import (
	"strings"

	"github.com/remit/remit/grants/canon"
)

// claims are what a provider says of a person.
type claims map[string]any

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

func (c claims) has(name string) bool { return c[name] != nil }

// list reads a claim that holds several values, or just one.
func (c claims) list(name string) (values []string) {
	if one := c.text(name); one != "" {
		return []string{one}
	}
	several, _ := c[name].([]any)
	for _, value := range several {
		values = append(values, canon.Text(value))
	}
	return values
}

// add fills in the claims that are missing. A word on whether another address is verified is left out.
func (c claims) add(more claims) {
	otherAddress := c.has("email") && canon.User(c.text("email")) != canon.User(more.text("email"))
	for name, value := range more {
		if !c.has(name) && (name != "email_verified" || !otherAddress) {
			c[name] = value
		}
	}
}

// address gives the person's email address, verified or not. In Entra ID a member with
// no mailbox has only a sign-in name, which has the same form.
func (c claims) address() string {
	if name := c.text("preferred_username"); !c.has("email") && c.isEntraMember() && strings.Contains(name, "@") {
		return name
	}
	return c.text("email")
}

// verification says whether the address is the person's own. At some providers anyone can put
// any address in their profile. Known is false when the claims do not tell.
func (c claims) verification() (verified, known bool) {
	for _, name := range []string{"email_verified", "xms_edov"} {
		if c.has(name) {
			answer := strings.ToLower(canon.Text(c[name]))
			return answer == "true" || answer == "1", true
		}
	}
	return c.isEntraMember(), c.isEntraMember()
}

// isEntraMember reports whether the person is a member of the Entra ID tenant that the issuer
// names. Only that tenant's admins can set a member's address. A guest has another `idp`,
// and a customer who signed up by themselves has a user flow in `tfp`.
func (c claims) isEntraMember() bool {
	tenant, issuer := c.text("tid"), c.text("iss")
	isGuest := c.has("idp") && c.text("idp") != issuer
	return tenant != "" && strings.Contains(issuer+"/", "/"+tenant+"/") && !isGuest && !c.has("tfp")
}

// domain gives the domain of the address. Anyone can open a Google account under an address
// that they once had, so there it counts only for an account that an organization manages.
func (c claims) domain() string {
	if strings.HasSuffix(c.text("iss"), "accounts.google.com") && !c.has("hd") {
		return ""
	}
	address := canon.User(c.address())
	return address[strings.LastIndex(address, "@")+1:]
}

// omitsGroups reports whether Entra ID left the groups out because there are too many.
func (c claims) omitsGroups() bool {
	elsewhere, _ := c["_claim_names"].(map[string]any)
	return elsewhere["groups"] != nil || c.has("hasgroups")
}
