package canon

import (
	"cmp"
	"fmt"
	"net/mail"
	"path"
	"regexp"
	"strings"
	"unicode"
)

// Format says how the values of a kind compare.
type Format string

// The formats. The zero value compares exactly.
const (
	Exact Format = ""
	Email Format = "email"
	URL   Format = "url"
	Path  Format = "path"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Format) UnmarshalText(text []byte) error {
	switch *f = Format(strings.ToLower(string(text))); *f {
	case "exact":
		*f = Exact
	case Exact, Email, URL, Path:
	default:
		return fmt.Errorf("%.40q is not a format; use email, url, path or exact", text)
	}
	return nil
}

// Normalize gives the canonical values in a text: one, except for a list of
// addresses. Text that services could read in more than one way comes back
// unchanged with sound false; no pattern or prefix may then admit it.
func (f Format) Normalize(text string) (values []string, sound bool) {
	switch {
	case f == Exact:
		return []string{text}, true
	case strings.ContainsFunc(text, unicode.IsControl):
	case f == Email:
		values = addresses(text)
	case f == URL:
		if u, ok := parseURL(text); ok {
			values = []string{u.String()}
		}
	case text != "" && !strings.Contains(text, `\`):
		values = []string{path.Clean(text)}
	}
	// Many services trim a value, which would turn "/a/.. " into another place.
	if values == nil || strings.TrimSpace(values[0]) != values[0] {
		return []string{text}, false
	}
	return values, true
}

// plainAddress leaves out quoting, and the '%' and '!' that relay mail onward.
var plainAddress = regexp.MustCompile(`^[\pL\pN._+'=&#$~^-]+@[\pL\pN._-]*[\pL\pN]$`)

func addresses(text string) []string {
	list, err := mail.ParseAddressList(text)
	if err != nil {
		return nil
	}
	var out []string
	for _, entry := range list {
		if !plainAddress.MatchString(entry.Address) {
			return nil
		}
		out = append(out, lowerASCII(entry.Address))
	}
	// An '@' in a name or a comment could be a recipient to a laxer parser.
	if strings.Count(text, "@") != len(out) {
		return nil
	}
	return out
}

// lowerASCII spares other letters, some of which fold into ASCII ones.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// Same reports whether a granted value names a call's value. Both are
// canonical. A URL granted without a scheme stands for http and https.
func (f Format) Same(granted, value string) bool {
	if granted == value || f != URL {
		return granted == value
	}
	grantedScheme, g := splitScheme(granted)
	scheme, v := splitScheme(value)
	return g == v && (grantedScheme == "" || grantedScheme == scheme)
}

// Key is equal for two canonical values of which one is the [Format.Same] as the other.
func (f Format) Key(value string) string {
	if f == URL {
		_, value = splitScheme(value)
	}
	return value
}

// Under reports whether a value is at or below a root. Both are canonical
// and sound.
func (f Format) Under(root, value string) bool {
	if f == URL {
		rootScheme, r := splitScheme(root)
		scheme, v := splitScheme(value)
		if end := strings.IndexAny(v, "?#"); end >= 0 {
			v = v[:end]
		}
		return (rootScheme == "" || rootScheme == scheme) && below(r, v)
	}
	return f == Path && path.IsAbs(root) && below(root, value)
}

func below(root, value string) bool {
	rest, ok := strings.CutPrefix(value, strings.TrimSuffix(root, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

// Spellings gives the forms of a canonical value that the operator's patterns
// are tried on. A URL loses its query and is given with and without its scheme
// and a bare host's slash.
func (f Format) Spellings(value string) []string {
	if f != URL {
		return []string{value}
	}
	u, ok := parseURL(value)
	if !ok {
		return []string{value}
	}
	out := []string{u.host + cmp.Or(u.path, "/")}
	if len(u.path) <= 1 {
		out = append(out, u.host)
	}
	for _, bare := range out {
		out = append(out, cmp.Or(u.scheme, "https")+"://"+bare)
	}
	return out
}
