package canon

import (
	"math/big"
	"strings"
)

// ReadAmount reads an amount that a service takes as text. An exponent makes it
// ambiguous: a server that reads only the leading digits takes "5000e-2" for 5000.
func ReadAmount(text string) Reading {
	n, err := ParseNumber(text)
	if err != nil || strings.ContainsAny(text, "eE") {
		return Ambiguous(text)
	}
	return Reading{Values: []string{string(n)}, Sent: text, Sound: true}
}

// ParseAmount gives the canonical form of a number from zero up, and is false for any other text.
func ParseAmount(text string) (Number, bool) {
	n, err := ParseNumber(text)
	return n, err == nil && n[0] != '-'
}

// Sum adds canonical numbers exactly.
func Sum(numbers []Number) Number {
	if len(numbers) == 1 {
		return numbers[0]
	}
	total := new(big.Rat)
	for _, n := range numbers {
		addend, _ := new(big.Rat).SetString(string(n))
		total.Add(total, addend)
	}
	decimals, _ := total.FloatPrec()
	return Number(total.FloatString(decimals))
}

// PercentOf gives a share of an amount, rounded to hundredths as money is. It is never rounded down.
func PercentOf(percent, amount Number) Number {
	share, _ := new(big.Rat).SetString(string(percent))
	whole, _ := new(big.Rat).SetString(string(amount))
	hundredths := share.Mul(share, whole)
	rounded := new(big.Int).Quo(hundredths.Num(), hundredths.Denom())
	if !hundredths.IsInt() {
		rounded.Add(rounded, big.NewInt(1))
	}
	canonical, _ := ParseNumber(new(big.Rat).SetFrac(rounded, big.NewInt(100)).FloatString(2))
	return canonical
}
