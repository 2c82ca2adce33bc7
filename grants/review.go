package grants

import (
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/located"
)

// GroupPrefix marks a group of the sign-in provider among a review's people.
const GroupPrefix = "group:"

// Review is a rule that puts calls to people other than the task's user, as the operator writes it.
type Review struct {
	// Tools may be left out beside Above. The rule then covers each tool that takes such an amount.
	Tools canon.List[string] `json:"tools,omitzero"`
	// Above, when set, spares a call whose totals are all plainly within these, by kind.
	Above map[string]canon.Scalar `json:"above,omitempty"`
	By    canon.List[string]      `json:"by"`
	// Count is how many people must agree. The default is one.
	Count *int `json:"count,omitzero"`
}

// Quorum is whom one rule asks: Count different people, each among People or in one of Groups.
type Quorum struct {
	People, Groups []string
	Count          int
}

// Quorum gives whom the rule asks.
func (r Review) Quorum() Quorum {
	q := Quorum{Count: 1}
	if r.Count != nil {
		q.Count = *r.Count
	}
	for _, name := range r.By {
		name = strings.TrimSpace(name)
		if group, isGroup := strings.CutPrefix(name, GroupPrefix); isGroup {
			q.Groups = append(q.Groups, strings.TrimSpace(group))
		} else {
			q.People = append(q.People, name)
		}
	}
	return q
}

// Includes reports whether the quorum asks a person who is in those groups.
func (q Quorum) Includes(name string, groups []string) bool {
	isNamed := slices.ContainsFunc(q.People, func(named string) bool { return canon.User(named) == canon.User(name) })
	return isNamed || slices.ContainsFunc(q.Groups, func(group string) bool { return slices.Contains(groups, group) })
}

// Without gives the quorum less the named people who cannot answer.
func (q Quorum) Without(cannotAnswer func(name string) bool) Quorum {
	q.People = slices.DeleteFunc(slices.Clone(q.People), cannotAnswer)
	return q
}

// CanBeMet reports whether the quorum has enough different people. Nobody knows how large a group is.
func (q Quorum) CanBeMet() bool {
	different := 0
	for i, name := range q.People {
		if !MayBeAmong(name, q.People[:i]) {
			different++
		}
	}
	return len(q.Groups) > 0 || different >= q.Count
}

// Equal reports whether two quorums ask the same of the same people.
func (q Quorum) Equal(other Quorum) bool {
	return q.Count == other.Count && slices.Equal(q.People, other.People) && slices.Equal(q.Groups, other.Groups)
}

// MayBeAmong reports whether a name could be another spelling of one of those. It folds more
// than [canon.User] does, so it is for keeping a person out, and never for letting one in.
func MayBeAmong(name string, names []string) bool {
	return slices.ContainsFunc(names, func(other string) bool {
		return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(other))
	})
}

// Totals holds the total of a call's amounts, for each kind of amount that its tool takes.
// A total is empty when one of its amounts is left out or cannot be read.
type Totals map[string]string

// Totals adds up the call's amounts by kind.
func (c *Call) Totals() Totals {
	totals := Totals{}
	for _, kind := range amountKinds(c.Tool) {
		totals[kind] = c.totalOf(kind)
	}
	return totals
}

func (c *Call) totalOf(kind string) string {
	var amounts []value
	for _, a := range c.Tool.Args {
		if a.Role != catalog.Amount || a.KindName != kind {
			continue
		}
		if c.held[a].gap && !a.Optional {
			return ""
		}
		amounts = append(amounts, c.held[a].values...)
	}
	sum, sound := total(amounts)
	if !sound || len(amounts) == 0 {
		return ""
	}
	return string(sum)
}

func amountKinds(tool *catalog.Tool) (kinds []string) {
	for _, a := range tool.Args {
		if a.Role == catalog.Amount && !slices.Contains(kinds, a.KindName) {
			kinds = append(kinds, a.KindName)
		}
	}
	return kinds
}

// reviewRule is a [Review] that has been checked against the catalog.
type reviewRule struct {
	tools  set
	above  map[string]canon.Number
	quorum Quorum
}

// spares reports whether a call is plainly within the rule's thresholds.
func (r reviewRule) spares(totals Totals) bool {
	judged := false
	for kind, most := range r.above {
		sum, taken := totals[kind]
		if taken && !atMost(sum, string(most)) {
			return false
		}
		judged = judged || taken
	}
	return judged
}

// Reviews gives the quorums that must all agree to a call, or nil when no rule covers it.
func (c *Ceiling) Reviews(call *Call) []Quorum {
	if len(c.reviews) == 0 {
		return nil
	}
	return c.ReviewsOf(call.Tool.Name, call.Totals())
}

// ReviewsOf is [Ceiling.Reviews] for a call of which only the tool and the totals are at hand.
func (c *Ceiling) ReviewsOf(tool string, totals Totals) (quorums []Quorum) {
	for _, rule := range c.reviews {
		if rule.tools[tool] && !rule.spares(totals) && !slices.ContainsFunc(quorums, rule.quorum.Equal) {
			quorums = append(quorums, rule.quorum)
		}
	}
	return quorums
}

// WithoutReviews gives a copy of the ceiling that puts no call to reviewers.
func (c *Ceiling) WithoutReviews() Ceiling {
	without := *c
	without.reviews = nil
	return without
}

// compileReviews checks rules against the catalog. Its error is a [*located.Error].
func compileReviews(reviews []Review, cat *catalog.Catalog) ([]reviewRule, error) {
	var rules []reviewRule
	for i, review := range reviews {
		rule, err := review.compile(cat)
		if err != nil {
			return nil, located.Within(err, i)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func (r Review) compile(cat *catalog.Catalog) (rule reviewRule, err error) {
	rule = reviewRule{quorum: r.Quorum(), above: map[string]canon.Number{}}
	switch q := rule.quorum; {
	case len(r.By) == 0 || slices.Contains(q.People, "") || slices.Contains(q.Groups, ""):
		return rule, located.At([]any{"by"}, "must list the reviewers, each as NAME or %sNAME", GroupPrefix)
	case q.Count < 1:
		return rule, located.At([]any{"count"}, "must be 1 or more")
	case !q.CanBeMet():
		return rule, located.At([]any{"count"}, "is %d, but `by` lists fewer different people", q.Count)
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Above)) {
		most, isNumber := canon.ParseAmount(r.Above[kind].Text)
		if !isNumber || !hasAmount(cat, kind) {
			return rule, located.At([]any{"above", kind}, "needs the kind of an argument with the role amount, and a number from 0 up")
		}
		rule.above[kind] = most
	}
	rule.tools, err = r.coveredTools(cat)
	return rule, err
}

// coveredTools refuses a tool that the rule's thresholds say nothing about.
func (r Review) coveredTools(cat *catalog.Catalog) (set, error) {
	var all []string
	measured := set{}
	for _, tool := range cat.Tools {
		all = append(all, tool.Name)
		for _, kind := range amountKinds(tool) {
			if _, limited := r.Above[kind]; limited {
				measured[tool.Name] = true
			}
		}
	}
	switch {
	case r.Tools == nil && len(r.Above) > 0:
		return measured, nil
	case len(r.Tools) == 0:
		return nil, located.At([]any{"tools"}, "must list the tools whose calls are reviewed")
	}
	named, err := namesMatching(r.Tools, all)
	if err != nil {
		return nil, located.Within(err, "tools")
	}
	for _, tool := range all {
		if named[tool] && len(r.Above) > 0 && !measured[tool] {
			return nil, located.At([]any{"above"}, "%s takes no such amount; give it a rule of its own, or leave out `tools` to cover each tool that does", tool)
		}
	}
	return named, nil
}
