package oauth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"

	"github.com/remit/remit/grants/catalog"
)

// maxReply bounds a provider's reply.
const maxReply = 1 << 20

var errInner = errors.New("the address is an inner one, where its server may not send Remit; name a provider of your own in oauth.issuer")

// direct holds a transport for each zone, which connects to no address further in. The check is
// made on the address that is dialled, so a name that changes its address gains nothing.
var direct = [...]*http.Transport{public: dialling(public), private: dialling(private), loopback: dialling(loopback)}

func dialling(reach zone) *http.Transport {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil || zoneOf(to.Addr()) > reach {
			return errInner
		}
		return nil
	}}
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.Proxy, t.DialContext = nil, dialer.DialContext
	return t
}

// network carries the requests that a server's answers lead to.
type network struct {
	// reach is the zone of the MCP server.
	reach zone
	// issuer is the provider that the operator named, or "". Its host may lie further in.
	issuer string
	// proxied sends the requests for which its Proxy gives a proxy.
	proxied *http.Transport
}

func newClient(reach zone, issuer string) *http.Client {
	return network{reach, issuer, http.DefaultTransport.(*http.Transport)}.client()
}

func (n network) client() *http.Client {
	return &http.Client{Transport: n, CheckRedirect: checkRedirect, Timeout: RequestLimit}
}

// checkRedirect lets a request that carries a secret go to its first origin alone.
func checkRedirect(req *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > 5 || first.Method != req.Method || first.Method != http.MethodGet && !sameOrigin(first.URL, req.URL) {
		return errors.New("it redirects to another origin, or too often")
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(hostAndPort(a), hostAndPort(b))
}

func hostAndPort(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Host
	case u.Scheme == "http":
		return net.JoinHostPort(u.Hostname(), "80")
	default:
		return net.JoinHostPort(u.Hostname(), "443")
	}
}

// RoundTrip implements [http.RoundTripper].
func (n network) RoundTrip(req *http.Request) (*http.Response, error) {
	transport, err := n.transportFor(req)
	if err != nil {
		return nil, fmt.Errorf("%.100s: %w", req.URL.Host, err)
	}
	resp, err := transport.RoundTrip(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxReply)
	}
	return resp, err
}

func (n network) transportFor(req *http.Request) (*http.Transport, error) {
	if !catalog.IsSecure(req.URL.String()) {
		return nil, errors.New("it is not served over https")
	}
	reach := n.reach
	if named, err := url.Parse(n.issuer); err == nil && sameOrigin(named, req.URL) {
		reach = loopback
	}
	proxy, err := n.proxied.Proxy(req)
	if err != nil || proxy == nil {
		return direct[reach], err
	}
	// The proxy dials, so the name is judged beforehand. One that only the proxy can resolve is left to it.
	addresses, _ := net.DefaultResolver.LookupNetIP(req.Context(), "ip", req.URL.Hostname())
	for _, ip := range addresses {
		if zoneOf(ip) > reach {
			return nil, errInner
		}
	}
	return n.proxied, nil
}

// locate gives the zone of an MCP server. Whoever owns a name can point it anywhere, so a name
// counts as inner only when an inner host shows a certificate for it.
func locate(ctx context.Context, server *url.URL) zone {
	if ip, err := netip.ParseAddr(server.Hostname()); err == nil {
		return min(zoneOf(ip), loopback)
	}
	if strings.EqualFold(server.Hostname(), "localhost") {
		return loopback
	}
	if proxy, err := http.ProxyFromEnvironment(&http.Request{URL: server}); err != nil || proxy != nil {
		return public
	}
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: RequestLimit}}
	conn, err := dialer.DialContext(ctx, "tcp", hostAndPort(server))
	if err != nil {
		return public
	}
	defer conn.Close()
	return min(zoneOf(conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr()), loopback)
}
