package oauth

import (
	"net/netip"
	"slices"
)

// zone is how far in an address lies. Stored grants hold these numbers.
type zone int

const (
	public zone = iota
	private
	loopback
	// forbidden holds the addresses that no provider has, such as a cloud's metadata service.
	forbidden
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

var (
	forbiddenRanges = prefixes(
		"0.0.0.0/8", "192.0.0.0/24", "240.0.0.0/4", "::/96", // reserved
		"100.100.100.200/32", "168.63.129.16/32", "fd00:ec2::/32", "fd20:ce::254/128", // clouds' services that are not link-local
		"2001::/32", "2002::/16", "64:ff9b:1::/48") // tunnels to any IPv4 address
	privateRanges = prefixes("100.64.0.0/10", "198.18.0.0/15", "fec0::/10")
	nat64         = netip.MustParsePrefix("64:ff9b::/96")
)

func zoneOf(ip netip.Addr) zone {
	ip = ip.Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	holds := func(p netip.Prefix) bool { return p.Contains(ip) }
	switch {
	case ip.IsLoopback():
		return loopback
	case !ip.IsGlobalUnicast() || slices.ContainsFunc(forbiddenRanges, holds):
		return forbidden
	case ip.IsPrivate() || slices.ContainsFunc(privateRanges, holds):
		return private
	default:
		return public
	}
}
