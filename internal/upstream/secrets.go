package upstream

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// minSecret is the length below which a value is not hidden. Hiding every "1" of DEBUG=1 would
// garble an error and protect nothing.
const minSecret = 4

// secrets holds the text that must not appear in a log or an error, the longest first.
type secrets []string

// add notes a value in the forms in which a program may print it: by lines, quoted or in a URL.
// A value that is a URL may also have its password printed alone.
func (s *secrets) add(value string) {
	quoted := strconv.Quote(value)
	forms := append(strings.Split(value, "\n"), quoted[1:len(quoted)-1], url.QueryEscape(value), url.PathEscape(value), passwordIn(value))
	for _, form := range forms {
		if form = strings.TrimSpace(form); len(form) >= minSecret && !slices.Contains(*s, form) {
			*s = append(*s, form)
		}
	}
	slices.SortFunc(*s, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// passwordIn gives the password in a URL, or "".
func passwordIn(address string) (password string) {
	if parsed, err := url.Parse(address); err == nil {
		password, _ = parsed.User.Password()
	}
	return password
}

func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}

// hideIn gives an error whose explanation has no secret.
func (s secrets) hideIn(err error) error {
	f, ok := errors.AsType[*Failure](err)
	if !ok || f.Cause == nil {
		return err
	}
	return &Failure{f.Reason, &redacted{s.hide(Explain(f.Cause)), f.Cause}}
}

// redacted stands for a cause whose own text may hold a secret.
type redacted struct {
	text  string
	cause error
}

func (r *redacted) Error() string { return r.text }

func (r *redacted) Unwrap() error { return r.cause }
