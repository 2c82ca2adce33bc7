package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/remit/remit/grants/catalog"
)

func TestEachAddressHasItsZone(t *testing.T) {
	for want, addresses := range map[zone]string{
		public:   "8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808",
		private:  "10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 fd12::1 ::ffff:10.0.0.1 64:ff9b::a00:1",
		loopback: "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1",
		forbidden: "169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fe80::1%eth0 fd00:ec2::254 100.100.100.200 168.63.129.16 " +
			"0.0.0.0 0.1.2.3 :: ::10.0.0.1 224.0.0.1 255.255.255.255 2002:a00:1::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := zoneOf(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is in zone %d, want %d", address, got, want)
			}
		}
	}
}

// counting runs a server on loopback, and counts its requests.
func counting(t *testing.T, handler http.HandlerFunc) (address string, requests *atomic.Int64) {
	requests = &atomic.Int64{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func answerNothing(http.ResponseWriter, *http.Request) {}

func get(client *http.Client, address string) error {
	resp, err := client.Get(address)
	if err == nil {
		resp.Body.Close()
	}
	return err
}

func TestNoRequestGoesFurtherInThanItsServer(t *testing.T) {
	inner, requests := counting(t, answerNothing)
	if err := get(newClient(loopback, ""), inner); err != nil || requests.Swap(0) != 1 {
		t.Fatalf("a server on loopback cannot have its provider there: %v", err)
	}
	for _, reach := range []zone{public, private} {
		for _, address := range []string{inner, strings.Replace(inner, "127.0.0.1", "localhost", 1)} {
			if err := get(newClient(reach, ""), address); !errors.Is(err, errInner) {
				t.Errorf("from zone %d to %s: %v", reach, address, err)
			}
		}
		grant := Grant{RefreshToken: "r", ClientID: "c", TokenURL: inner, RevocationURL: inner, Reach: reach}
		if err := grant.Refresh(t.Context(), catalog.OAuth{}); err == nil || !strings.Contains(err.Error(), errInner.Error()) {
			t.Errorf("a refresh from zone %d: %v", reach, err)
		}
		if err := grant.Revoke(t.Context(), catalog.OAuth{}); !errors.Is(err, errInner) {
			t.Errorf("a revocation from zone %d: %v", reach, err)
		}
	}
	if requests.Load() > 0 {
		t.Errorf("the inner server got %d requests", requests.Load())
	}
}

func TestTheOperatorsIssuerIsReachedButCannotRedirectFurtherIn(t *testing.T) {
	inner, innerRequests := counting(t, answerNothing)
	issuer, issuerRequests := counting(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, inner, http.StatusFound) })
	if err := get(newClient(public, issuer), issuer); !errors.Is(err, errInner) || issuerRequests.Load() != 1 || innerRequests.Load() != 0 {
		t.Errorf("%v, after %d and %d requests", err, issuerRequests.Load(), innerRequests.Load())
	}
}

func TestASecretIsNotRedirectedToAnotherOrigin(t *testing.T) {
	other, requests := counting(t, answerNothing)
	provider, _ := counting(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusTemporaryRedirect) })
	grant := Grant{RefreshToken: "r", ClientID: "c", TokenURL: provider, Reach: loopback}
	if err := grant.Refresh(t.Context(), catalog.OAuth{}); err == nil || requests.Load() > 0 {
		t.Errorf("%v, after %d requests to the other origin", err, requests.Load())
	}
}

func TestAProxyIsUsedButNotAskedForAnInnerAddress(t *testing.T) {
	inner, _ := counting(t, answerNothing)
	proxy, requests := counting(t, answerNothing)
	proxied := &http.Transport{Proxy: func(*http.Request) (*url.URL, error) { return url.Parse(proxy) }}
	if err := get(network{reach: public, proxied: proxied}.client(), inner); !errors.Is(err, errInner) || requests.Load() != 0 {
		t.Errorf("%v, after %d requests to the proxy", err, requests.Load())
	}
	if err := get(network{reach: loopback, proxied: proxied}.client(), inner); err != nil || requests.Load() != 1 {
		t.Errorf("%v, after %d requests to the proxy", err, requests.Load())
	}
}

func TestMetadataCountsOnlyForItsOwnServerAndTheOperatorsIssuer(t *testing.T) {
	for _, c := range []struct{ resource, issuer, want string }{
		{resource: "HERE/"},
		{resource: "HERE/mcp/"},
		{resource: "HERE/m", want: "is not the url in its catalog"},
		{resource: "https://bank.example/mcp", want: "is not the url in its catalog"},
		{resource: "HERE/mcp", issuer: "https://id.example", want: "oauth.issuer is"},
	} {
		server, _ := counting(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != resourceMetadataPath {
				http.NotFound(w, r)
				return
			}
			here := "http://" + r.Host
			fmt.Fprintf(w, `{"resource":%q,"authorization_servers":[%q]}`, strings.Replace(c.resource, "HERE", here, 1), here)
		})
		_, err := discover(t.Context(), Account{URL: server + "/mcp", Settings: catalog.OAuth{Issuer: c.issuer}}, Challenge{})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAServerThatOnlyTakesAKeyOffersNoSignIn(t *testing.T) {
	server, _ := counting(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	if Offered(t.Context(), server+"/mcp", Challenge{Bearer: true}) {
		t.Error("it is taken to offer one")
	}
}

func TestAServersAddressGivesItsZone(t *testing.T) {
	for address, want := range map[string]zone{"http://LocalHost:1": loopback, "https://[::1]": loopback, "https://10.0.0.1": private, "https://8.8.8.8": public} {
		server, _ := url.Parse(address)
		if got := locate(t.Context(), server); got != want { // None of these is dialled.
			t.Errorf("%s is in zone %d, want %d", address, got, want)
		}
	}
}
