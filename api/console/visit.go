package console

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/internal/httpx"
)

var errForged = fault.New(fault.Forbidden, "this form did not come from your current sign-in, so nothing was done; open the page again")

// visit is one request with its reply.
type visit struct {
	*http.Request
	w http.ResponseWriter
	// person, secret and browser are empty until the session is found.
	person auth.Principal
	secret string
	// browser is a secret that stays the same from one sign-in to the next.
	browser string
}

// public shows a handler's error as a page.
func (c Console) public(handle func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Request: r, w: w}
		httpx.AllowWrite(w)
		err := r.ParseForm()
		if err != nil {
			err = fault.New(fault.Malformed, "the request could not be read: %v", err)
		} else {
			err = handle(v)
		}
		if err != nil {
			c.fail(v, err)
		}
	})
}

// private is [Console.public] for a signed-in person, whose forms must carry their proof.
func (c Console) private(handle func(*visit) error) http.Handler {
	return c.public(func(v *visit) error {
		secret := c.cookie(v, sessionCookie)
		person, err := c.Broker.Session(v.Context(), secret)
		switch {
		case fault.Is(err, fault.Unauthenticated) && v.Method == http.MethodPost:
			v.Form.Set("next", cmp.Or(v.FormValue("next"), v.Referer()))
			return c.showSignIn(v, fault.New(fault.Unauthenticated, "your sign-in has ended, so nothing was done"))
		case fault.Is(err, fault.Unauthenticated):
			return v.redirect(link("sign-in", "next", v.URL.RequestURI()))
		case err != nil:
			return err
		}
		v.person, v.secret = person, secret
		v.browser = cmp.Or(c.cookie(v, browserCookie), secret)
		if v.Method == http.MethodPost && subtle.ConstantTimeCompare([]byte(v.PostFormValue("proof")), []byte(v.proof())) != 1 {
			return errForged
		}
		return handle(v)
	})
}

// proof is a person's token against forged requests. Only their browser's cookie gives it.
func (v *visit) proof() string { return auth.KeyOf("form " + v.browser + " " + v.person.ID()) }

func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.Request, to, http.StatusSeeOther)
	return nil
}

// nextPage links to the page of this list that starts at a cursor, if there is one.
func (v *visit) nextPage(cursor string) string {
	if cursor == "" {
		return ""
	}
	query := v.URL.Query()
	query.Set("cursor", cursor)
	return v.URL.EscapedPath() + "?" + query.Encode()
}

// link gives a page's address, with those pairs of names and values that have a value.
func link(page string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: Path + page, RawQuery: query.Encode()}).String()
}

// inside keeps an address to return to within the console.
func inside(next string) string {
	u, err := url.Parse(next)
	if err != nil {
		return Path
	}
	page, within := strings.CutPrefix(path.Clean(cmp.Or(u.Path, Path))+"/", Path)
	if !within {
		return Path
	}
	return (&url.URL{Path: Path + strings.TrimSuffix(page, "/"), RawQuery: u.Query().Encode()}).String()
}
