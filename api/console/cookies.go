package console

import (
	"net/http"
	"strings"
	"time"

	"github.com/remit/remit/internal/httpx"
)

const (
	sessionCookie = "remit-session"
	// flowCookie carries a sign-in that is under way at the provider.
	flowCookie = "remit-sign-in"
)

// blankCookie is Lax, so that a link from a chat or the provider arrives signed
// in. With TLS, its prefix keeps a neighbouring host from planting one.
func (c Console) blankCookie(v *visit, name string) *http.Cookie {
	cookie := &http.Cookie{Name: "__Host-" + name, Path: "/", Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if base := httpx.BaseURL(c.PublicURL, v.Request); strings.HasPrefix(base, "http://") && httpx.OnLoopback(base) {
		cookie.Name, cookie.Path, cookie.Secure = name, Path, false
	}
	return cookie
}

func (c Console) cookie(v *visit, name string) string {
	cookie, err := v.Cookie(c.blankCookie(v, name).Name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (c Console) setCookie(v *visit, name, value string, life time.Duration) {
	cookie := c.blankCookie(v, name)
	cookie.Value, cookie.MaxAge = value, int(life.Seconds())
	http.SetCookie(v.w, cookie)
}

func (c Console) clearCookie(v *visit, name string) { c.setCookie(v, name, "", -time.Second) }
