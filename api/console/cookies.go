package console

import (
	"net/http"
	"strings"
	"time"

	"github.com/remit/remit/internal/httpx"
)

const (
	sessionCookie = "remit-session"
	// browserCookie outlasts sessions, so that a new sign-in spoils no open form.
	browserCookie = "remit-browser"
	// returnCookie outlasts a flow, so that a person who took too long still lands where they were going.
	returnCookie = "remit-return"
)

// flowCookie names the cookie that carries a sign-in which is under way at the provider. Each tab has its own.
func flowCookie(state string) string { return "remit-sign-in-" + state }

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
