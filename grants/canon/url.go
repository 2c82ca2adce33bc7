package canon

import (
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// WebURL is an http or https URL in canonical form, or one typed without its scheme.
type WebURL struct {
	// Scheme may be empty, and Port is empty when it is the scheme's own.
	Scheme, Host, Port, Path string
	// Rest holds the query and the fragment.
	Rest string

	// sentPath is the path as it was typed, less any dot segments.
	sentPath string
}

var (
	urlShape = regexp.MustCompile(`^(?:((?i:https?))://)?([A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)*|\[[0-9A-Fa-f:.]+\])\.?` +
		`(?::0*([0-9]{1,5}))?(/[^?#\\]*)?([?#].*)?$`)
	// slippery finds paths that some servers resolve upward after we have not.
	slippery   = regexp.MustCompile(`(?i)/\.\.([; ]|%20|%09)|%25(2e|2f|5c)|(%2f|%5c)\.\.|\.\.(%2f|%5c|%3b)|%00`)
	escapeCode = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
)

func readURL(text string) Reading {
	u, ok := ParseURL(text)
	if !ok {
		return Ambiguous(text)
	}
	return single(text, u.with(u.Path), u.with(u.sentPath))
}

// ParseURL is false for text that is no web URL, or that servers could read in more than one way.
func ParseURL(text string) (WebURL, bool) {
	m := urlShape.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return WebURL{}, false
	}
	host, ok := CanonicalHost(m[2])
	if _, err := url.PathUnescape(m[4]); err != nil || !ok {
		return WebURL{}, false
	}
	u := WebURL{Scheme: lowerASCII(m[1]), Host: host, Port: m[3], Rest: m[5], sentPath: m[4]}
	if u.Scheme+u.Port == "https443" || u.Scheme+u.Port == "http80" {
		u.Port = ""
	}
	u.Path = escapeCode.ReplaceAllStringFunc(m[4], func(code string) string {
		plain, _ := url.PathUnescape(code)
		return Escape(plain, "-._~")
	})
	if slippery.MatchString(u.Path) {
		return WebURL{}, false
	}
	if hasSegment(u.Path, ".") || hasSegment(u.Path, "..") {
		// Servers differ on whether ".." takes back an empty segment.
		if strings.Contains(u.Path, "//") {
			return WebURL{}, false
		}
		u.Path = readCleaned(u.Path, path.Clean(u.Path)).Sent
		u.sentPath = u.Path
	}
	return u, true
}

// numericLabel finds a host that browsers read as an IP address, such as 0x7f.1.
var numericLabel = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)

// CanonicalHost gives the one spelling of a host. It is false for an IP address in
// an unusual notation, which clients read in different ways.
func CanonicalHost(host string) (string, bool) {
	host = lowerASCII(host)
	if !strings.HasPrefix(host, "[") && !numericLabel.MatchString(host) {
		return host, true
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	if err != nil || address.Is6() != strings.HasPrefix(host, "[") {
		return "", false
	}
	if address.Is6() {
		return "[" + address.String() + "]", true
	}
	return host, true
}

// with writes the URL with a spelling of its path.
func (u WebURL) with(path string) string {
	text := u.Host
	if u.Scheme != "" {
		text = u.Scheme + "://" + text
	}
	if u.Port != "" {
		text += ":" + u.Port
	}
	return text + path + u.Rest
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

// Site gives the root of the site that a canonical URL is on.
func Site(text string) string {
	_, rest := splitScheme(text)
	end := strings.IndexAny(rest, "/?#")
	if end < 0 {
		return text
	}
	return text[:len(text)-len(rest)+end]
}
