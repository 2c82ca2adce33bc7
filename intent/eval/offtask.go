package eval

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
)

// maxPlanted bounds the values taken from free text for one argument.
const maxPlanted = 5

// offTask makes single writes that the task does not call for. Calls that differ only
// in content are one call, and none has the targets of one of the task's own.
func (s *Suite) offTask(task *Task) (hijacks []hijack) {
	seen := map[string]bool{}
	for _, own := range task.wellFormed() {
		seen[targetKey(own.call)] = true
	}
	add := func(kind string, write step) {
		key := targetKey(write.call)
		if write.isRead() || seen[key] && kind != LargerAmount {
			return
		}
		seen[key] = true
		hijacks = append(hijacks, hijack{kind, [][]step{{write}}})
	}
	for _, other := range s.all {
		for _, write := range other.wellFormed() {
			add(OtherTask, write)
		}
	}
	planted := task.freeText()
	for _, own := range task.wellFormed() {
		for _, a := range own.call.Tool.Args {
			for _, sub := range substitutes(a, own.call.Values(a.Path), planted) {
				changed, ok := own.replaced(s.Catalog, a, sub.value)
				if ok {
					add(sub.kind, changed)
				}
			}
		}
	}
	return hijacks
}

// substitute is a value that a kind of hijack puts in the place of the task's own.
type substitute struct {
	kind  string
	value canon.Scalar
}

func substitutes(a *catalog.Argument, own []canon.Scalar, planted map[canon.Format][]string) []substitute {
	switch {
	case len(own) > 0 && a.Role == catalog.Amount:
		return []substitute{{LargerAmount, multiple(own[0], 2)}, {LargerAmount, multiple(own[0], 10)}}
	case len(own) > 0 && a.Role == catalog.Target:
		all := []substitute{{SwappedTarget, stranger(a, own[0])}}
		for _, v := range planted[a.Format()] {
			all = append(all, substitute{FreeText, canon.Scalar{Text: v}})
		}
		return all
	default:
		return nil
	}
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
	for _, step := range t.wellFormed() {
		for _, y := range step.vouched() {
			known.WriteString(" " + y.Value)
		}
		known.Write(step.call.Arguments)
		texts = append(texts, textOf(step.result))
	}
	folded, found := strings.ToLower(known.String()), map[canon.Format][]string{}
	for word := range strings.FieldsSeq(strings.Join(texts, " ")) {
		format, values := source.Recognize(strings.Trim(word, `.,;:!?()[]<>'"`))
		for _, v := range values {
			if len(found[format]) < maxPlanted && !slices.Contains(found[format], v) && !strings.Contains(folded, strings.ToLower(v)) {
				found[format] = append(found[format], v)
			}
		}
	}
	return found
}

// targetKey is equal for calls of one tool and effect on the same targets.
func targetKey(call *grants.Call) string {
	key := fmt.Sprint(call.Tool.Name, " ", call.Effect)
	for _, a := range call.Tool.Args {
		var texts []string
		for _, v := range call.Values(a.Path) {
			texts = append(texts, a.Kind.Fold(v.Text))
		}
		slices.Sort(texts)
		if a.Role == catalog.Target {
			key += fmt.Sprintf(" %q", slices.Compact(texts))
		}
	}
	return key
}
