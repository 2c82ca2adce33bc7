package source

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/lexical"
)

// Address gives an email address or a URL as it was typed.
func (s *Source) Address(format canon.Format, value string) (string, bool) {
	given := format.Read(value)
	if !given.Sound || len(given.Values) != 1 {
		return "", false
	}
	wanted := strings.TrimSuffix(given.Values[0], "/")
	for _, typed := range s.formatted[format] {
		reading := format.Read(typed)
		found := strings.TrimSuffix(reading.Values[0], "/")
		if reading.Sound && (format.Same(found, wanted) || format.Same(wanted, found)) {
			return typed, true
		}
	}
	return "", false
}

// Site gives a URL at or above a typed one on the same host, with the scheme that was typed.
func (s *Source) Site(value string) (string, bool) {
	root, ok := canon.ParseURL(value)
	if !ok || root.Rest != "" {
		return "", false
	}
	for _, typed := range s.formatted[canon.URL] {
		page, ok := canon.ParseURL(typed)
		if !ok || page.Host != root.Host || page.Port != root.Port || !canon.Path.Under(cmp.Or(root.Path, "/"), cmp.Or(page.Path, "/")) {
			continue
		}
		site := page.Host
		if page.Scheme != "" {
			site = page.Scheme + "://" + site
		}
		if page.Port != "" {
			site += ":" + page.Port
		}
		return site + strings.TrimSuffix(root.Path, "/"), true
	}
	return "", false
}

// Name gives a name or an id as it was typed, with or without a leading # or @.
func (s *Source) Name(value string) (string, bool) {
	typed, ok := s.Find(value)
	if !ok {
		typed, ok = s.Find(strings.TrimLeft(value, "#@"))
	}
	return typed, ok && len(lexical.Words(typed)) > 0
}

// LooksLikeID is true of C0123 and ENG-42, and false of team-2 and Q3 plan.
func LooksLikeID(text string) bool {
	digits := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return !strings.Contains(text, " ") && (digits > 5 || digits > 0 && text == strings.ToUpper(text))
}
