package catalog

import (
	"cmp"
	"slices"
)

// Audience says who sees a tool's data.
type Audience string

// The audiences.
const (
	// Others is the default. A read may return private data, and any other call is a way out.
	Others Audience = "others"
	// Public is for a tool that returns nothing that needs guarding. A call that is not a read is a way out.
	Public Audience = "public"
	// User is for a tool whose work stays with the user. A read may return private data.
	User Audience = "user"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Audience) UnmarshalText(text []byte) error {
	return choose(a, text, "an audience", Others, Public, User)
}

// SeenBy gives the tool's audience: its own, or else its catalog's.
func (t *Tool) SeenBy() Audience { return cmp.Or(t.Audience, t.File.Audience, Others) }

// ReadsPrivately reports whether a call with that effect is a read that may return private data.
func (t *Tool) ReadsPrivately(effect Effect) bool { return effect == Read && t.SeenBy() != Public }

// ReachesOthers reports whether a call with that effect can hand something to anyone but the user.
// A public read can, as a web search does, when it takes text and the catalog does not say that the text stays.
func (t *Tool) ReachesOthers(effect Effect) bool {
	if effect != Read {
		return t.SeenBy() != User
	}
	if t.SeenBy() != Public || t.SendsText != nil && !*t.SendsText {
		return false
	}
	return slices.ContainsFunc(t.Args, (*Argument).TakesText)
}
