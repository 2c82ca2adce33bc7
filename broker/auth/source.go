package auth

import (
	"context"
	"net"
	"net/netip"
)

type sourceKey struct{}

// From notes the address that a caller connects from, by which failed sign-ins are counted.
func From(ctx context.Context, remote net.Addr) context.Context {
	parsed, _ := netip.ParseAddrPort(remote.String())
	address := parsed.Addr().Unmap()
	// One IPv6 host can use a whole /64 network, so the network counts as one address. Prefix fails for IPv4.
	if network, err := address.Prefix(64); err == nil {
		address = network.Addr()
	}
	return context.WithValue(ctx, sourceKey{}, address.String())
}

// Source gives what [From] noted, or "".
func Source(ctx context.Context) string {
	source, _ := ctx.Value(sourceKey{}).(string)
	return source
}
