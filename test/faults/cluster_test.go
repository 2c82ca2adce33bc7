package faults

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/rs/zerolog"

	rt "github.com/remit/remit/test/remittest"
)

var (
	skews        = []string{"0s", "-3s", "4s"}
	dependencies = []string{"postgres", "openfga", "nats"}
)

// cluster is three replicas, each of which reaches each dependency through a proxy of its own.
type cluster struct {
	t        *testing.T
	binary   string
	store    rt.Store
	nats     *server.Server
	writes   *unreliableWrites
	replicas []*replica
}

type replica struct {
	url, conf, skew string
	process         *rt.Process
	links           map[string]*toxiproxy.Proxy
}

func newCluster(t *testing.T, binary string, seed uint64) *cluster {
	database, err := url.Parse(rt.Postgres(t))
	rt.Must(t, err)
	c := &cluster{t: t, binary: binary, store: rt.OpenFGA(t), nats: rt.NATS(t, &server.Options{}, t.TempDir())}
	c.writes = newUnreliableWrites(t, c.store.URL, seed)
	behind := map[string]string{"postgres": database.Host, "openfga": c.writes.Listener.Addr().String(), "nats": c.nats.Addr().String()}
	proxies := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	for _, skew := range skews {
		r := &replica{skew: skew, links: map[string]*toxiproxy.Proxy{}}
		for name, address := range behind {
			r.links[name] = toxiproxy.NewProxy(proxies, name, rt.FreeAddress(t), address)
			rt.Must(t, r.links[name].Start())
			t.Cleanup(r.links[name].Stop)
		}
		listen, store := rt.FreeAddress(t), c.store
		database.Host, store.URL = r.links["postgres"].Listen, "http://"+r.links["openfga"].Listen
		r.url, r.conf = "http://"+listen, rt.Prepare(t, t.TempDir(), rt.Options{Listen: listen,
			NATS: fmt.Sprintf("{url: 'nats://%s'}", r.links["nats"].Listen), Config: reviewPolicy + fmt.Sprintf("database: {url: %q}\n%s", database, store.Config())})
		c.replicas = append(c.replicas, r)
	}
	// They start together, on an empty database and an empty store.
	for _, r := range c.replicas {
		r.process = rt.Spawn(t, exec.Command(binary, r.conf, r.skew))
	}
	for _, r := range c.replicas {
		r.process.Await(t, func() bool { return strings.Contains(r.process.Log.String(), "msg=serving") })
	}
	return c
}

// faults gives every sort of fault once, in a random order. Each mends itself before it returns.
func (c *cluster) faults(random *rand.Rand) (all []func()) {
	pause := func() { time.Sleep(time.Duration(300+random.IntN(1500)) * time.Millisecond) }
	some := func() []*replica { // One replica, or all.
		if i := random.IntN(len(c.replicas) + 1); i < len(c.replicas) {
			return c.replicas[i : i+1]
		}
		return c.replicas
	}
	all = append(all, func() {
		r := some()[0]
		r.process.Kill()
		pause()
		r.process = rt.Serve(c.t, exec.Command(c.binary, r.conf, r.skew))
	})
	for _, name := range dependencies {
		during := func(choose func() []*replica, begin, end func(*toxiproxy.Proxy) error) func() {
			return func() {
				hit := choose()
				for _, r := range hit {
					rt.Must(c.t, begin(r.links[name]))
				}
				pause()
				for _, r := range hit {
					rt.Must(c.t, end(r.links[name]))
				}
			}
		}
		stop := func(p *toxiproxy.Proxy) error { p.Stop(); return nil }
		if name == "nats" { // Any one replica that is left would send every event.
			all = append(all, during(func() []*replica { return c.replicas }, stop, (*toxiproxy.Proxy).Start))
		}
		cut := during(some, stop, (*toxiproxy.Proxy).Start)
		stall := during(some, func(p *toxiproxy.Proxy) error {
			_, err := p.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"name": "stall", "type": "latency", "stream": %q, "attributes": {"latency": 6000}}`,
				[]string{"upstream", "downstream"}[random.IntN(2)])))
			return err
		}, func(p *toxiproxy.Proxy) error { return p.Toxics.RemoveToxic(c.t.Context(), "stall") })
		all = append(all, cut, stall)
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// unreliableWrites stands before OpenFGA. Now and then it answers a write with an
// error and delivers it later or never, or delivers it twice.
type unreliableWrites struct {
	*httptest.Server
	on       atomic.Bool
	late     atomic.Int64
	underway sync.WaitGroup
}

func newUnreliableWrites(t *testing.T, to string, seed uint64) *unreliableWrites {
	target, err := url.Parse(to)
	rt.Must(t, err)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: &http.Transport{MaxIdleConnsPerHost: 64},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }}
	u, random := &unreliableWrites{}, rand.New(rand.NewPCG(seed, 1))
	var mu sync.Mutex
	u.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		dice, delay := random.IntN(40), time.Duration(random.IntN(6000))*time.Millisecond
		mu.Unlock()
		exposed := u.on.Load() && strings.HasSuffix(r.URL.Path, "/write")
		if dice == 2 && exposed {
			w.WriteHeader(http.StatusGatewayTimeout)
			return
		}
		if dice < 2 && exposed {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			again := httptest.NewRequest(r.Method, r.URL.Path, bytes.NewReader(body))
			again.Header = r.Header.Clone()
			u.late.Add(1)
			u.underway.Go(func() {
				time.Sleep(delay)
				proxy.ServeHTTP(httptest.NewRecorder(), again)
			})
			if dice == 0 {
				w.WriteHeader(http.StatusGatewayTimeout)
				return
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(u.Close)
	return u
}
