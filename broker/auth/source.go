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
	if network, err := address.Prefix(64); err == nil { // One IPv6 host has a whole network.
		address = network.Addr()
	}
	return context.WithValue(ctx, sourceKey{}, address.String())
}

// Source gives what [From] noted, or "".
func Source(ctx context.Context) string {
	source, _ := ctx.Value(sourceKey{}).(string)
	return source
}
