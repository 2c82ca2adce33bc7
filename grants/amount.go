package grants

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// allowsAmounts judges all the amounts that one call gives for an argument together,
// since a thousand payments of 100 are not one of 100. Each listed or yielded amount
// covers one of them, and Max bounds the total of the rest.
func (c Constraint) allowsAmounts(a *catalog.Argument, amounts []value, yields []Yielded) bool {
	var rest []value
	used := map[int]bool{}
	for _, v := range amounts {
		if i := c.indexOf(a, v); i >= 0 && !used[i] {
			used[i] = true
		} else {
			rest = append(rest, v)
		}
	}
	sum, sound := total(rest)
	if len(rest) == 0 || !sound {
		return sound
	}
	yielded := c.yieldedAmounts(a, yields)
	if len(yielded) > 0 && canon.Compare(sum, yielded[0]) <= 0 {
		return true
	}
	slices.SortFunc(rest, func(x, y value) int { return canon.Compare(canon.Number(y.Text), canon.Number(x.Text)) })
	rest = slices.DeleteFunc(rest, func(v value) bool {
		covered := len(yielded) > 0 && canon.Compare(canon.Number(v.Text), yielded[0]) <= 0
		if covered {
			yielded = yielded[1:]
		}
		return covered
	})
	sum, _ = total(rest)
	return len(rest) == 0 || c.Max != nil && atMost(string(sum), c.Max.Text)
}

// yieldedAmounts gives the amounts that From draws on, the largest first.
func (c Constraint) yieldedAmounts(a *catalog.Argument, yields []Yielded) (amounts []canon.Number) {
	for y := range c.drawsOn(a, yields) {
		amount, ok := canon.ParseAmount(y.Value)
		if ok && c.Percent != nil {
			percent, _ := canon.ParseAmount(c.Percent.Text) // It has been validated.
			amount = canon.PercentOf(percent, amount)
		}
		if ok {
			amounts = append(amounts, amount)
		}
	}
	slices.SortFunc(amounts, func(x, y canon.Number) int { return canon.Compare(y, x) })
	return slices.Compact(amounts)
}

// total adds amounts up. It is false when any of them is not plainly a number from zero up.
func total(amounts []value) (canon.Number, bool) {
	numbers := make([]canon.Number, len(amounts))
	for i, v := range amounts {
		var ok bool
		numbers[i], ok = canon.ParseAmount(v.Text)
		if !ok || !v.sound {
			return "0", false
		}
	}
	return canon.Sum(numbers), true
}

// atMost reports whether an amount lies between zero and a limit.
func atMost(amount, limit string) bool {
	n, isAmount := canon.ParseAmount(amount)
	most, isLimit := canon.ParseAmount(limit)
	return isAmount && isLimit && canon.Compare(n, most) <= 0
}

func isAmount(text string) bool {
	_, ok := canon.ParseAmount(text)
	return ok
}
