package remittest

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

// Cluster is two replicas on one PostgreSQL database, behind an HTTPS proxy that sends each request to the other one.
type Cluster struct {
	// Front is the proxy, whose address is the public_url.
	Front    *httptest.Server
	Replicas [2]*Remit
}

// StartCluster runs a cluster until the test ends. Its replicas share a clock and a planner's script.
// The options are made from the public URL.
func StartCluster(t testing.TB, options func(publicURL string) Options) *Cluster {
	t.Helper()
	c := &Cluster{}
	var targets [2]*url.URL
	var turn atomic.Int64
	c.Front = httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(targets[turn.Add(1)%2])
			r.SetXForwarded()
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	publicURL := "https://" + c.Front.Listener.Addr().String()
	parts := "public_url: " + publicURL + "\ndatabase: {url: '" + Postgres(t) + "'}\n"
	ahead, plans, chosen := &atomic.Int64{}, &script{}, options(publicURL)
	for i := range c.Replicas {
		r := &Remit{t: t, Dir: t.TempDir(), Log: &Log{}, parts: parts, ahead: ahead, script: plans}
		r.Restart(chosen)
		t.Cleanup(r.Stop)
		target, err := url.Parse(r.URL)
		Must(t, err)
		c.Replicas[i], targets[i] = r, target
	}
	c.Front.EnableHTTP2 = true
	c.Front.StartTLS()
	t.Cleanup(func() { c.Front.CloseClientConnections(); c.Front.Close() })
	return c
}
