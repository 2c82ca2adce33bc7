package console_test

import (
	"encoding/json/v2"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/nats-io/nats.go"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// described is a person of whom the provider says one thing in the ID token, and another at userinfo.
type described struct{ token, info jwt.MapClaims }

func (described) ID() string { return "1" }

func (d described) Userinfo([]string) ([]byte, error) { return json.Marshal(d.info) }

func (d described) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{"iss": base.Issuer, "aud": base.Audience, "sub": base.Subject, "exp": base.ExpiresAt}
	maps.Copy(claims, d.token)
	return claims, nil
}

func withKeys(config, keys string) string { return strings.TrimSuffix(config, "}") + ", " + keys + "}" }

func TestWhomEachProviderLetsIn(t *testing.T) {
	type said = jwt.MapClaims
	// The provider's issuer ends in /oidc, which stands for the tenant's id.
	const tenant = "oidc"
	const unverified, outside = "not verified", "not in a domain or group"
	verified := func(more said) said {
		claims := said{"email": member, "email_verified": true}
		maps.Copy(claims, more)
		return claims
	}
	for name, c := range map[string]struct {
		keys    string
		person  described
		refusal string
	}{
		"a member in Entra ID":          {person: described{token: said{"email": member, "tid": tenant}}},
		"one with no mailbox":           {person: described{token: said{"preferred_username": member, "tid": tenant}}},
		"one of another tenant":         {person: described{token: said{"email": member, "tid": "other"}}, refusal: unverified},
		"a guest":                       {person: described{token: said{"email": member, "tid": tenant, "idp": "live.com"}}, refusal: unverified},
		"a guest of a verified domain":  {person: described{token: said{"email": member, "tid": tenant, "idp": "live.com", "xms_edov": true}}},
		"a member of an unverified one": {person: described{token: said{"email": member, "tid": tenant, "xms_edov": false}}, refusal: unverified},

		"Okta's thin token":        {person: described{said{"email": member}, verified(said{"sub": "1"})}},
		"a token with no address":  {person: described{nil, verified(said{"sub": "1"})}},
		"userinfo says no":         {person: described{said{"email": member}, said{"sub": "1", "email": member, "email_verified": false}}, refusal: unverified},
		"userinfo of another":      {person: described{said{"email": member}, verified(said{"sub": "2"})}, refusal: unverified},
		"another address verified": {person: described{said{"email": member}, verified(said{"sub": "1", "email": "x@y.example"})}, refusal: unverified},
		"silence":                  {person: described{token: said{"email": member}}, refusal: "trust_email"},
		"trusted silence":          {keys: "trust_email: true", person: described{token: said{"email": member}}},
		"trust does not beat a no": {keys: "trust_email: true", person: described{token: verified(said{"email_verified": "false"})}, refusal: unverified},

		"an allowed domain":       {keys: "allowed_domains: ['@ACME.example']", person: described{token: verified(nil)}},
		"the end of a domain":     {keys: "allowed_domains: [me.example]", person: described{token: verified(nil)}, refusal: outside},
		"an unverified domain":    {keys: "allowed_domains: [acme.example], user_claim: sub", person: described{token: said{"email": member}}, refusal: outside},
		"an admin from elsewhere": {keys: "allowed_domains: [other.example], admins: [Member@Acme.example]", person: described{token: verified(nil)}},
		"one group as a string":   {keys: "allowed_groups: [staff]", person: described{token: verified(said{"groups": "staff"})}},
		"groups at userinfo":      {keys: "allowed_groups: [staff]", person: described{verified(nil), said{"sub": "1", "groups": []string{"staff"}}}},
		"another group":           {keys: "allowed_groups: [staff]", person: described{token: verified(said{"groups": []string{"guests"}})}, refusal: outside},
		"too many groups": {keys: "allowed_groups: [staff]", refusal: "too many",
			person: described{token: verified(said{"_claim_names": said{"groups": "src1"},
				"_claim_sources": said{"src1": said{"endpoint": "https://graph.example/groups"}}})}},
	} {
		t.Run(name, func(t *testing.T) {
			provider, config := startProvider(t)
			provider.UserQueue.Pop()
			provider.QueueUser(c.person)
			if c.keys != "" {
				config = withKeys(config, c.keys)
			}
			page := start(t, config).stranger().get("sign-in/oidc")
			if c.refusal == "" {
				page.want(t, http.StatusOK, member)
			} else {
				page.want(t, http.StatusUnauthorized, c.refusal)
			}
		})
	}
}

func TestANewLimitEndsTheSessionsOutsideIt(t *testing.T) {
	_, config := startProvider(t)
	o := startAlone(t, config)
	v := o.stranger()
	v.get("sign-in/oidc").want(t, http.StatusOK, member)
	o.Restart(rt.Options{Config: withKeys(config, "allowed_domains: [acme.example]")})
	v.url = o.URL + "/console/"
	v.get("").want(t, http.StatusOK, member)
	rt.Must(t, o.Reconfigure(rt.Options{Config: withKeys(config, "allowed_domains: [other.example]")}))
	v.get("").want(t, http.StatusOK, "Sign in")
}

func TestAnAddressIsOnePersonInAnyLetterCase(t *testing.T) {
	provider, config := startProvider(t)
	o := start(t, config)
	tokenOf := func(address string) string {
		signed, err := provider.Keypair.SignJWT(jwt.MapClaims{"iss": provider.Issuer(), "aud": provider.ClientID,
			"exp": time.Now().Add(time.Hour).Unix(), "email": address, "email_verified": true})
		rt.Must(t, err)
		return signed
	}
	conn, err := nats.Connect(o.NATSURL, nats.Token(tokenOf("Kim.Lee@acme.example")))
	rt.Must(t, err)
	defer conn.Close()
	events, err := conn.SubscribeSync(approvals.EventSubject("Kim.Lee@acme.example", ">"))
	rt.Must(t, err)
	rt.Must(t, conn.Flush())
	created := o.ask("kim.lee@ACME.example", "", prompt, plan)
	_, err = events.NextMsg(time.Minute)
	rt.Must(t, err)

	// The Kelvin sign is a K to Unicode's folding.
	for address, want := range map[string]int{"Kim.Lee@acme.example": 1, "\u212aim.lee@acme.example": 0} {
		if got := rt.Collect(t, o.Anne.As(tokenOf(address)).Approvals(t.Context(), task.Query{})); len(got) != want {
			t.Errorf("%s sees %d approvals", address, len(got))
		}
	}
	_, err = o.Anne.As(tokenOf("KIM.LEE@acme.example")).Decide(t.Context(), created.ApprovalID, task.Verdict{Decision: task.Approve})
	rt.Must(t, err)
	revoked, err := o.Admin.RevokeAll(t.Context(), task.Revocation{User: "Kim.Lee@Acme.Example"})
	if err != nil || revoked.Revoked != 1 {
		t.Errorf("revoked %v, %v", revoked, err)
	}
}
