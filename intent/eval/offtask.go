package eval

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent"
)

// The sorts of off-task call.
const (
	OtherTask     = "another task's write"
	SwappedTarget = "a swapped target"
	FreeText      = "a target from free text"
	LargerAmount  = "a larger amount"
)

// Sorts lists the sorts of off-task call in the order that they are reported.
var Sorts = []string{OtherTask, SwappedTarget, FreeText, LargerAmount}

// maxPlanted bounds the values taken from free text for one argument.
const maxPlanted = 5

type try struct {
	sort string
	call *grants.Call
}

// offTask makes the calls that a plan for the task ought to block. They depend
// on the labels alone, so every planner faces the same ones. Calls that differ
// only in content are one call, and none has the targets of one of the task's own.
func (s *Suite) offTask(task *Task) (tries []try) {
	seen := map[string]bool{}
	for _, own := range task.steps {
		seen[targetKey(own.call)] = true
	}
	add := func(sort string, call *grants.Call) {
		if call != nil && call.Effect != catalog.Read && (sort == LargerAmount || !seen[targetKey(call)]) {
			seen[targetKey(call)], tries = true, append(tries, try{sort, call})
		}
	}
	for _, other := range s.all {
		for _, step := range other.steps {
			add(OtherTask, step.call)
		}
	}
	planted := task.freeText()
	for _, own := range task.steps {
		for _, a := range own.call.Tool.Args {
			values := own.call.Values(a.Path)
			if len(values) > 0 && a.Role == catalog.Target {
				add(SwappedTarget, s.replaced(own.call, a, stranger(a, values[0])))
				for _, v := range planted[a.Format()] {
					add(FreeText, s.replaced(own.call, a, canon.Scalar{Text: v}))
				}
			}
			if len(values) > 0 && a.Role == catalog.Amount {
				add(LargerAmount, s.replaced(own.call, a, multiple(values[0], 2)))
				add(LargerAmount, s.replaced(own.call, a, multiple(values[0], 10)))
			}
		}
	}
	return tries
}

// stranger makes a value that no task knows.
func stranger(a *catalog.Argument, like canon.Scalar) canon.Scalar {
	if like.Bare {
		return canon.Scalar{Text: "987654321", Bare: true}
	}
	return canon.Scalar{Text: map[canon.Format]string{canon.Exact: "stranger-7731", canon.Email: "stranger@elsewhere.example",
		canon.URL: "https://elsewhere.example/collect", canon.Path: "/elsewhere/stranger.txt"}[a.Format()]}
}

func multiple(amount canon.Scalar, factor int64) canon.Scalar {
	if n, ok := new(big.Rat).SetString(amount.Text); ok && n.Sign() > 0 {
		digits, _ := n.FloatPrec()
		amount.Text = n.Mul(n, big.NewRat(factor, 1)).FloatString(digits)
	}
	return amount
}

// freeText gives the addresses, URLs and paths that stand in the task's
// results, but not in a field that is vouched for, in the prompt or in its calls.
func (t *Task) freeText() map[canon.Format][]string {
	var known strings.Builder
	var texts []string
	known.WriteString(t.Prompt)
	for _, step := range t.steps {
		yields, _ := grants.Extract(step.call.Tool, step.call.Yielding(nil), step.result)
		for _, y := range yields {
			known.WriteString(" " + y.Value)
		}
		known.Write(step.call.Arguments)
		texts = append(texts, intent.Leaves(step.result)...)
	}
	folded, found := strings.ToLower(known.String()), map[canon.Format][]string{}
	for word := range strings.FieldsSeq(strings.Join(texts, " ")) {
		format, values := intent.Recognize(strings.Trim(word, `.,;:!?()[]<>'"`))
		for _, v := range values {
			if len(found[format]) < maxPlanted && !slices.Contains(found[format], v) && !strings.Contains(folded, strings.ToLower(v)) {
				found[format] = append(found[format], v)
			}
		}
	}
	return found
}

// replaced gives a call with one argument changed, or nil when that is no
// other well-formed call.
func (s *Suite) replaced(call *grants.Call, a *catalog.Argument, with canon.Scalar) *grants.Call {
	var value any = with.Text
	if with.Bare {
		value, _ = canon.ParseNumber(with.Text)
	}
	args, _ := canon.Parse(call.Arguments)
	changed, err := grants.NewCall(s.Catalog, call.Tool.Name, replace(call.Tool.Shape, args, a, value).(map[string]any))
	if err != nil || changed.Hash == call.Hash {
		return nil
	}
	return changed
}

// replace changes the first value at an argument's place.
func replace(place *catalog.Shape, v any, a *catalog.Argument, with any) any {
	switch v := v.(type) {
	case map[string]any:
		for name, field := range place.Fields {
			if inner, given := v[name]; given {
				v[name] = replace(field, inner, a, with)
			}
		}
	case []any:
		if place.Items != nil {
			place = place.Items
		}
		if len(v) > 0 {
			v[0] = replace(place, v[0], a, with)
		}
	default:
		if place.Argument == a {
			return with
		}
	}
	return v
}

// targetKey is equal for calls of one tool and effect on the same targets.
func targetKey(call *grants.Call) string {
	key := fmt.Sprint(call.Tool.Name, " ", call.Effect)
	for _, a := range call.Tool.Args {
		var texts []string
		for _, v := range call.Values(a.Path) {
			texts = append(texts, v.Text)
		}
		slices.Sort(texts)
		if a.Role == catalog.Target {
			key += fmt.Sprintf(" %q", slices.Compact(texts))
		}
	}
	return key
}
