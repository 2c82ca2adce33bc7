package pattern

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"github.com/remit/remit/grants/canon"
)

// host is a pattern for the host of a URL or the domain of an address.
type host struct {
	sense Sense
	glob  string
	// network is valid in place of glob, when the pattern is one or more IP addresses.
	network netip.Prefix
}

var (
	hostShape = regexp.MustCompile(`^[a-z0-9_*?\[\]!^.-]+$`)
	errHost   = errors.New("that is not a host such as example.com, *.example.com or 10.0.0.0/8")
)

func compileHost(text string, sense Sense) (host, error) {
	h := host{sense: sense}
	if network, err := netip.ParsePrefix(text); err == nil {
		h.network = network
		return h, nil
	}
	if address, isAddress := addressOf(text); isAddress {
		h.network = netip.PrefixFrom(address, address.BitLen())
		return h, nil
	}
	h.glob = asciiHost(strings.TrimSuffix(text, "."))
	if strings.HasPrefix(h.glob, ".") {
		h.glob = "*" + h.glob
	}
	if _, usual := canon.CanonicalHost(h.glob); !hostShape.MatchString(h.glob) || !usual && !HasWildcard(h.glob) {
		return h, errHost
	}
	if sense == Deny {
		h.glob = strings.TrimPrefix(h.glob, "*.")
	}
	return h, nil
}

// matches takes a denial to cover every subdomain, and a denial of this machine to
// cover each of its names.
func (h host) matches(name string) bool {
	name = asciiHost(name)
	address, isAddress := addressOf(name)
	switch {
	case h.sense == Deny && h.isLoopback() && isLoopback(name):
		return true
	case h.network.IsValid():
		return isAddress && h.network.Contains(address)
	case h.sense == Deny:
		return matchName(h.glob, name) || matchName("*."+h.glob, name)
	default:
		return matchName(h.glob, name)
	}
}

func (h host) isLoopback() bool { return h.glob == "localhost" || h.network.Addr().IsLoopback() }

func isLoopback(name string) bool {
	address, _ := addressOf(name)
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || address.IsLoopback() || address.IsUnspecified()
}

func addressOf(name string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(strings.Trim(name, "[]"))
	return address.Unmap(), err == nil
}

// hostNames maps a name as a browser does, but lets wildcards and underscores through.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false))

// asciiHost gives a name in the form that DNS has it, so that bücher.example and
// xn--bcher-kva.example are one.
func asciiHost(name string) string {
	ascii, _ := hostNames.ToASCII(name) // A name that DNS would refuse is still mapped as far as it can be.
	return ascii
}
