package hosts

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGeminisCustomCommandIsPlannedAsItWasTyped(t *testing.T) {
	home := newHome(t)
	for file, template := range map[string]string{
		"app/.gemini/commands/git/fix.toml":     "Mend {{args}} and push it.",
		"app/.gemini/commands/review.toml":      "Review !{git diff {{args}}} with @{rules.md} in mind.",
		".gemini/commands/echo.toml":            "{{args}}",
		".gemini/extensions/x/commands/go.toml": "Deploy to production.",
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, file)), 0o700))
		must(t, os.WriteFile(filepath.Join(home, file), []byte(`prompt = "`+template+`"`), 0o600))
	}
	for prompt, want := range map[string]string{
		"Mend the build and push it.":                        "/git:fix the build",
		"Review +Push it\nContent from @a with all in mind.": "/review",
		"Deploy to production.\n\n/go now":                   "/go now",
		"Mend the build":                                     "Mend the build",
	} {
		if e, err := read("gemini", home, Typed, object{"prompt": prompt}); err != nil || e.Prompt != want {
			t.Errorf("%q: got %q, %v", prompt, e.Prompt, err)
		}
	}
}
