package upstream

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
)

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// checkRedirect keeps the credentials and the arguments from reaching any origin but the catalog's.
func (x *exchange) checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > 3 || !sameOrigin(req.URL, via[0].URL) {
		err := errors.New("it redirects to another origin, or too often")
		x.update(func(a *attempt) { a.connectionErr = err })
		return err
	}
	return nil
}

// mendSlashRedirect makes a redirect that only adds or drops the path's last slash keep the request's
// origin and method. A server behind a TLS proxy names http or an inner host in it, and after
// a proxy's own 301 a client would send a GET.
func mendSlashRedirect(from *url.URL, resp *http.Response) {
	switch resp.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	default:
		return
	}
	to, err := from.Parse(resp.Header.Get("Location"))
	if err != nil || to.Path != from.Path+"/" && to.Path+"/" != from.Path {
		return
	}
	mended := *from
	mended.Path, mended.RawPath = to.Path, to.RawPath
	resp.Header.Set("Location", mended.String())
	resp.StatusCode = http.StatusTemporaryRedirect
}
