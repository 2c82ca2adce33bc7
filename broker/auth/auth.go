// Package auth says who is calling. What each caller may do is the broker's to decide.
package auth

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants/canon"
)

// Role is what a caller is to Remit.
type Role string

// The roles that an operator gives out.
const (
	Orchestrator Role = "orchestrator"
	Approver     Role = "approver"
	Observer     Role = "observer"
	Admin        Role = "admin"
)

// Hook is the role of the hooks in one person's coding agents. It has that person's name.
const Hook Role = "hook"

// The roles of a task's own tokens.
const (
	Agent    Role = "agent"
	Enforcer Role = "enforcer"
)

// UnmarshalText implements encoding.TextUnmarshaler, for the operator's roles.
func (r *Role) UnmarshalText(text []byte) error {
	*r = Role(strings.ToLower(string(text)))
	if !slices.Contains([]Role{Orchestrator, Approver, Observer, Admin}, *r) {
		return fmt.Errorf("%.40q is not a role; use orchestrator, approver, observer or admin", text)
	}
	return nil
}

// ErrUnknown refuses a caller without saying which part of its token was wrong.
var ErrUnknown = fault.New(fault.Unauthenticated, "the bearer token is missing or not known")

// Principal is an authenticated caller.
type Principal struct {
	Name string
	Role Role
	// Agents, when set, limits the agents that an orchestrator may start.
	Agents []string
	// TaskID is the only task of an agent or an enforcer.
	TaskID string
	// Key is the hash of the principal's token, if the operator listed the principal. Otherwise it is empty.
	Key string
	// Issuer, Domain and Groups are what an OIDC provider said. Domain is that of a verified address.
	Issuer string
	Domain string
	Groups []string
	// Expires is when the token or session ends, or zero.
	Expires time.Time

	// secret gives the caller's own token, from which its tasks' tokens derive. It is a
	// function so that printing a principal cannot show the token.
	secret func() string
}

// ID names a principal in records and in the audit log.
func (p Principal) ID() string {
	if p.TaskID != "" {
		return string(p.Role)
	}
	return string(p.Role) + ":" + p.Name
}

// Is reports whether the principal is the person of that name.
func (p Principal) Is(user string) bool { return canon.User(p.Name) == canon.User(user) }

// LongToken is the length from which a token is taken to be beyond guessing. That
// many random characters of base64 hold 128 bits.
const LongToken = 22

// Registry holds the operator's principals by the hashes of their tokens.
type Registry struct {
	byToken map[string]Principal
	// short names the principals whose tokens are shorter than [LongToken].
	short []string
}

// Add gives a token to a principal.
func (r *Registry) Add(p Principal, token string) error {
	if r.byToken == nil {
		r.byToken = map[string]Principal{}
	}
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("the token of %s must be printable ASCII with no space", p.Name)
	}
	p.Key = KeyOf(token)
	if other, taken := r.byToken[p.Key]; taken {
		return fmt.Errorf("%s and %s have the same token", other.Name, p.Name)
	}
	r.byToken[p.Key] = p
	if len(token) < LongToken {
		r.short = append(r.short, p.Name)
	}
	return nil
}

// WithShortTokens names the principals whose tokens are shorter than [LongToken].
func (r *Registry) WithShortTokens() []string { return r.short }

// Find gives the principal that a token belongs to.
func (r *Registry) Find(token string) (Principal, bool) {
	p, found := r.byToken[KeyOf(token)]
	p.secret = func() string { return token }
	return p, found
}

// Holds reports whether a principal's token still gives it that name and role.
func (r *Registry) Holds(p Principal) bool {
	current, found := r.byToken[p.Key]
	return found && current.ID() == p.ID()
}

// KeyOf gives the hash of a secret, which is kept in place of the secret itself.
func KeyOf(secret string) string { return hex.EncodeToString(digest(secret)) }

// Names lists the principals that have one of these roles.
func (r *Registry) Names(roles ...Role) []string {
	var names []string
	for _, p := range r.byToken {
		if slices.Contains(roles, p.Role) {
			names = append(names, p.Name)
		}
	}
	return names
}

// Has reports whether the person of that name has one of these roles.
func (r *Registry) Has(user string, roles ...Role) bool {
	for _, p := range r.byToken {
		if p.Is(user) && slices.Contains(roles, p.Role) {
			return true
		}
	}
	return false
}

// Bearer gives the token in an Authorization header, or "".
func Bearer(header string) string {
	scheme, token, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
