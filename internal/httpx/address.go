package httpx

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
)

// BaseURL is the configured public URL, or else the one by which a request came.
func BaseURL(public string, r *http.Request) string {
	if r.TLS != nil {
		return cmp.Or(public, "https://"+r.Host)
	}
	return cmp.Or(public, "http://"+r.Host)
}

// OnLoopback reports whether a URL names this machine.
func OnLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
