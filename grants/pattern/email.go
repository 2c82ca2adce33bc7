package pattern

import (
	"cmp"
	"errors"
	"strings"
)

// address is a pattern for email addresses.
type address struct {
	sense  Sense
	local  string
	domain host
}

var errAddress = errors.New("write one address or domain, such as ann@example.com, ann@*, @example.com or *.example.com")

func compileEmail(text string, sense Sense) ([]Pattern, error) {
	local, domain, hasLocal := strings.Cut(strings.ToLower(text), "@")
	if !hasLocal {
		local, domain = "", local
	}
	if strings.ContainsAny(text, " ,;:<>/\"") || !hasLocal && !strings.ContainsAny(text, ".*") {
		return nil, errAddress
	}
	domains, err := compileHost(cmp.Or(domain, "*"), sense)
	if err != nil {
		return nil, errAddress
	}
	patterns := []Pattern{address{sense, cmp.Or(local, "*"), domains}}
	// A denial such as *rival* does not say on which side of the @ it stands.
	if !hasLocal && sense == Deny && strings.HasSuffix(text, "*") {
		patterns = append(patterns, address{sense, domain, host{sense: sense, glob: "*"}})
	}
	return patterns, nil
}

// Matches implements [Pattern].
func (a address) Matches(value string) bool {
	local, domain, _ := strings.Cut(value, "@")
	sameMailbox := matchName(a.local, local)
	if a.sense == Deny {
		sameMailbox = matchName(fold(a.local), fold(local)) || matchName(strings.ReplaceAll(fold(a.local), ".", ""), mailbox(local))
	}
	return sameMailbox && a.domain.matches(domain)
}

// mailbox gives the part of an address before the @ as large providers deliver it:
// they ignore dots, and a tag after a plus sign.
func mailbox(local string) string {
	name, _, _ := strings.Cut(fold(local), "+")
	return strings.ReplaceAll(name, ".", "")
}
