// Package wording words the parts of a question that the console and Slack both show. The
// sentences and warnings of the permissions themselves come with the approval.
package wording

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

var effects = map[catalog.Effect]string{
	catalog.Read: "Reads", catalog.Fetch: "Reaches the web", catalog.Write: "Sends or changes", catalog.Destructive: "Deletes or overwrites",
}

// Effect says what a tool does to the world.
func Effect(e catalog.Effect) string { return effects[e] }

var scopes = map[string]string{
	task.ScopeOnce: "Allow once", task.ScopeTask: "Allow for the task",
	task.ScopeValue: "Allow for the plan’s tools", task.ScopePlace: "Allow the folder or site",
}

// Scope labels the button that approves with a scope.
func Scope(scope string) string { return scopes[scope] }

// Sentence makes one of the broker's clauses stand alone.
func Sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[size:], ".") + "."
}

// Choice is the question that an argument's ambiguous names raise.
type Choice struct {
	Argument string
	// Several is set when more than one name is ambiguous.
	Several bool
	// Needed is set when choosing none drops the permission.
	Needed  bool
	Matches []catalog.Entry
}

// Choices gives the questions that a permission raises, by argument.
func Choices(p grants.PermissionView) (all []Choice) {
	for _, path := range slices.Sorted(maps.Keys(p.Arguments)) {
		if c := p.Arguments[path]; len(c.Candidates) > 0 {
			all = append(all, Choice{Argument: path, Several: len(c.Name)-len(c.Resolved) > 1, Needed: c.NeedsChoice(), Matches: c.Candidates})
		}
	}
	return all
}

// Span words a length of time. It rounds up, as the console script's countdown does.
func Span(d time.Duration) string {
	switch minutes := (d + time.Minute - 1) / time.Minute; {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(0, (d+time.Second-1)/time.Second))
	case minutes < 120:
		return fmt.Sprintf("%d min", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%d h", minutes/60)
	default:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
}
