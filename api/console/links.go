package console

import (
	"crypto/rand"
	"encoding/json/v2"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/remit/remit/api"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
)

const (
	// LinksPath trades an approver's bearer token for a [Link]. The parameter next names the page that it opens.
	LinksPath = Path + "sign-in/links"
	// linkLength is how long a browser has to start.
	linkLength = 2 * time.Minute
)

// Link signs a browser in, once.
type Link struct {
	URL string `json:"url"`
}

// Links holds the links that have not been used. They are in memory, since only a service on the person's own machine makes them.
type Links struct {
	// BaseURL is where that person's browser finds the service.
	BaseURL string
	Now     func() time.Time

	mu      sync.Mutex
	waiting map[string]waitingSession
}

type waitingSession struct {
	secret string
	until  time.Time
}

// add gives the code for which a session's secret can be taken.
func (l *Links) add(secret string) (code string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting == nil {
		l.waiting = map[string]waitingSession{}
	}
	maps.DeleteFunc(l.waiting, func(_ string, s waitingSession) bool { return !l.Now().Before(s.until) })
	code = rand.Text()
	l.waiting[code] = waitingSession{secret, l.Now().Add(linkLength)}
	return code
}

func (l *Links) take(code string) (secret string, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	session, found := l.waiting[code]
	delete(l.waiting, code)
	return session.secret, found && l.Now().Before(session.until)
}

func (c Console) makeLink(w http.ResponseWriter, r *http.Request) {
	var secret string
	person, err := c.Broker.Authenticate(r.Context(), auth.Bearer(r.Header.Get("Authorization")))
	if err == nil {
		secret, err = c.Broker.SignIn(person)
	}
	if err != nil {
		api.Fail(w, c.Log, err)
		return
	}
	page := link("sign-in/link", "code", c.Links.add(secret), "next", r.URL.Query().Get("next"))
	body, _ := json.Marshal(Link{c.Links.BaseURL + page}) // A URL is valid text.
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // The caller may have left.
}

func (c Console) signInByLink(v *visit) error {
	if secret, found := c.Links.take(v.FormValue("code")); found {
		return c.beginSession(v, secret, v.FormValue("next"))
	}
	// A browser that has used the link may come back to it.
	if _, err := c.Broker.Session(v.Context(), c.cookie(v, sessionCookie)); err == nil {
		return v.redirect(inside(v.FormValue("next")))
	}
	return c.showSignIn(v, fault.New(fault.Unauthenticated, "that link has been used or is too old"))
}
