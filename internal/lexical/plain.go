package lexical

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// stroked holds the letters that Unicode does not split into a plain letter and an accent.
var stroked = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

// PlainWords is [Words] without accents, for a search. The marks that spell other scripts' vowels stay.
func PlainWords(text string) []string {
	unaccented := strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	return Words(stroked.Replace(cases.Fold().String(norm.NFC.String(unaccented))))
}
