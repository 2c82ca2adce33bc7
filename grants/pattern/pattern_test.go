package pattern_test

import (
	"regexp"
	"testing"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/pattern"
)

// FuzzADenialTakesAllThatAnAllowanceWould holds each format's parser to the package's rule on doubt.
func FuzzADenialTakesAllThatAnAllowanceWould(f *testing.F) {
	f.Add("https://*.acme.test:*/docs/**", "https://a.acme.test:1/docs/x")
	f.Add("{ann,bob}@acme.test", "Ann <ann@acme.test>")
	f.Add("/srv/*/keys/**", "/srv/a/keys/b")
	f.Add("docs/*.md", "docs/a.md")
	f.Fuzz(func(t *testing.T, text, value string) {
		for _, format := range []canon.Format{canon.Path, canon.URL, canon.Email, canon.Exact} {
			matches := func(sense pattern.Sense) (matched bool) {
				patterns, _ := pattern.Compile(text, pattern.Setting{Format: format, Sense: sense, Home: "/home/ann"})
				for _, p := range patterns {
					matched = matched || format.Read(value).Sound && p.Matches(format.Read(value).Values[0])
				}
				return matched
			}
			// Folding changes what a class or a ? counts as one character, so those are only run.
			if allowed, denied := matches(pattern.Allow), matches(pattern.Deny); allowed && !denied && plain.MatchString(text+value) {
				t.Fatalf("as a %q, %q allows %q but does not deny it", format, text, value)
			}
		}
	})
}

var plain = regexp.MustCompile(`^[A-Za-z*/:@.{},-]*$`)
