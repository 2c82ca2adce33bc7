package canon

import (
	"fmt"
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

// IsNamed reports whether this is one of the formats that a kind or a limit can be named after.
func (f Format) IsNamed() bool { return f == Email || f == URL || f == Path }

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Format) UnmarshalText(text []byte) error {
	*f = Format(strings.ToLower(string(text)))
	switch *f {
	case "exact":
		*f = Exact
	case Exact, Email, URL, Path:
	default:
		return fmt.Errorf("%.40q is not a format; use email, url, path or exact", text)
	}
	return nil
}

// Reading is what a format makes of one text.
type Reading struct {
	// Values are the canonical values that are shown and checked. There is one,
	// except in a list of addresses.
	Values []string
	// Sent is the text that the server is given. It means to the server what the
	// original text did.
	Sent string
	// Sound is false for text that services could read in more than one way. Such
	// text is left as it is, and no pattern or prefix may admit it.
	Sound bool
}

// Read reads a text. A relative path stays relative; see [ReadPath].
func (f Format) Read(text string) Reading {
	switch f {
	case Email:
		return readAddresses(text)
	case URL:
		return readURL(text)
	case Path:
		return ReadPath(text, "")
	default:
		return Reading{Values: []string{text}, Sent: text, Sound: true}
	}
}

// Ambiguous is the reading of a text that services could read in more than one way.
func Ambiguous(text string) Reading { return Reading{Values: []string{text}, Sent: text} }

// single is the reading of a text that holds one value. A value that ends in white
// space is ambiguous: many services trim it, which turns "/a/.. " into another place.
func single(text, value, sent string) Reading {
	if strings.ContainsFunc(text, unicode.IsControl) || strings.TrimSpace(value) != value {
		return Ambiguous(text)
	}
	return Reading{Values: []string{value}, Sent: sent, Sound: true}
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
	return f == Path && IsPlaced(root) && below(root, value)
}

func below(root, value string) bool {
	rest, ok := strings.CutPrefix(value, strings.TrimSuffix(root, "/"))
	return ok && (rest == "" || rest[0] == '/')
}
