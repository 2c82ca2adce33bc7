package pattern

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// site is a pattern for URLs.
type site struct {
	sense Sense
	// scheme and port are empty when the pattern gives none.
	scheme, port string
	host         host
	path         segments
}

var (
	siteShape = regexp.MustCompile(`^(?:([^/:]+)://)?(\[[0-9A-Fa-f:.]+\]|[^/:@]+)(?::0*([0-9]+|\*))?(/[^?#]*)?$`)
	errSite   = errors.New("write [https://]HOST[:PORT][/PATH] with no user or query, such as example.com or https://example.com/docs/**")
)

func compileURL(text string, sense Sense) ([]Pattern, error) {
	m := siteShape.FindStringSubmatch(text)
	if _, err := netip.ParsePrefix(text); err == nil {
		m = []string{text, "", text, "", ""}
	}
	if m == nil {
		return nil, errSite
	}
	s := site{sense: sense, scheme: strings.ToLower(m[1]), port: m[3]}
	hostText, pathText := m[2], m[4]
	if !matchName(s.scheme, "http") && !matchName(s.scheme, "https") && s.scheme != "" {
		return nil, errors.New("only http and https URLs can be matched; a limit forbids every other")
	}
	var err error
	s.host, err = compileHost(hostText, sense)
	if err != nil {
		return nil, err
	}
	s.path = s.segments(pathText)
	if hostText == anyDepth {
		s.path = append(segments{anyDepth}, s.path...)
	}
	if sense == Deny || namesFolder(pathText) {
		s.path = s.path.andBelow()
	}
	return []Pattern{s}, nil
}

func (s site) segments(path string) []string {
	if s.sense == Deny {
		return deniedSegments(path)
	}
	parts := split(path)
	for i, part := range parts {
		// An escaped slash stays escaped, since a server may or may not take it for one.
		plain, _ := url.PathUnescape(part)
		parts[i] = cmp.Or(strings.ReplaceAll(plain, "/", "%2F"), part)
	}
	return parts
}

// deniedSegments reads a path as the laxest server would: it takes an escaped slash
// for a slash, ignores case, and drops a segment's parameters.
func deniedSegments(path string) []string {
	plain, _ := url.PathUnescape(path)
	parts := split(strings.ReplaceAll(fold(cmp.Or(plain, path)), `\`, "/"))
	for i, part := range parts {
		parts[i], _, _ = strings.Cut(part, ";")
	}
	return split(strings.Join(parts, "/"))
}

// Matches implements [Pattern].
func (s site) Matches(value string) bool {
	u, ok := canon.ParseURL(value)
	if !ok {
		return s.sense == Deny
	}
	return s.host.matches(u.Host) && s.matchesService(u) && s.path.match(s.segments(u.Path))
}

// matchesService compares the scheme and the port. A denial holds for both schemes,
// and for every port unless it names one. An allowance holds only for what it names,
// and for the usual port.
func (s site) matchesService(u canon.WebURL) bool {
	scheme := cmp.Or(u.Scheme, "https")
	usualPort := map[string]string{"http": "80", "https": "443"}[scheme]
	port := cmp.Or(u.Port, usualPort)
	if s.sense == Deny {
		return s.port == "" || s.port == "*" || s.port == port || isWebPort(s.port) && isWebPort(port)
	}
	anyHost := s.host.glob == anyDepth && s.port == ""
	return matchName(cmp.Or(s.scheme, scheme), scheme) && (anyHost || matchName(cmp.Or(s.port, usualPort), port))
}

func isWebPort(port string) bool { return port == "80" || port == "443" }
