package canon

import (
	"net/url"
	"path"
	"regexp"
	"strings"
)

// webURL is an http or https URL, or one typed without its scheme.
type webURL struct {
	scheme, host, path string
	rest               string // The query and the fragment.
}

var (
	urlShape = regexp.MustCompile(`^(?:((?i:https?))://)?([A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)*|\[[0-9A-Fa-f:.]+\])\.?` +
		`(?::0*([0-9]{1,5}))?(/[^?#\\]*)?([?#].*)?$`)
	// slippery finds paths that some servers resolve upward after we have not.
	slippery   = regexp.MustCompile(`(?i)/\.\.([; ]|%20|%09)|%25(2e|2f|5c)|(%2f|%5c)\.\.|\.\.(%2f|%5c|%3b)|%00`)
	escapeCode = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
)

func parseURL(text string) (webURL, bool) {
	m := urlShape.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return webURL{}, false
	}
	u := webURL{scheme: lowerASCII(m[1]), host: lowerASCII(m[2]), rest: m[5]}
	if port := m[3]; port != "" && u.scheme+port != "https443" && u.scheme+port != "http80" {
		u.host += ":" + port
	}
	if _, err := url.PathUnescape(m[4]); err != nil {
		return webURL{}, false
	}
	u.path = escapeCode.ReplaceAllStringFunc(m[4], func(code string) string {
		plain, _ := url.PathUnescape(code)
		return Escape(plain, "-._~")
	})
	if slippery.MatchString(u.path) {
		return webURL{}, false
	}
	// Cleaning also merges slashes, which some URLs need, so it is done only
	// where there is a dot segment to resolve.
	if segments := u.path + "/"; strings.Contains(segments, "/./") || strings.Contains(segments, "/../") {
		u.path = path.Clean(u.path)
	}
	return u, true
}

func (u webURL) String() string {
	if u.scheme == "" {
		return u.host + u.path + u.rest
	}
	return u.scheme + "://" + u.host + u.path + u.rest
}

// splitScheme parts a canonical URL from its scheme, and drops a bare host's slash.
func splitScheme(text string) (scheme, rest string) {
	scheme, rest, _ = strings.Cut(text, "://")
	if scheme != "http" && scheme != "https" {
		scheme, rest = "", text
	}
	if host, path, _ := strings.Cut(rest, "/"); path == "" {
		rest = host
	}
	return scheme, rest
}
