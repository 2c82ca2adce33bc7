package model

import (
	"regexp"
	"strings"
)

// marker matches the start of a chat template's control token: <|im_end|>,
// </s>, <start_of_turn>, [INST] and their like.
var marker = regexp.MustCompile(`<(?:[|｜]|/?[A-Za-z_:]+\d*>)|\[/?[A-Z_]{3,}\]`)

// neutralize breaks control tokens with a space. Local servers tokenise them in
// a user's text as the real thing, which would let a prompt forge a turn.
func neutralize(text string) string {
	return marker.ReplaceAllStringFunc(text, func(m string) string { return m[:1] + " " + m[1:] })
}

// Tokens estimates a text's length for a small vocabulary, erring high: each
// digit, mark, inner capital and byte outside ASCII counts as a token.
func Tokens(text string) (n int) {
	for word := range strings.SplitSeq(text, " ") {
		letters := 0
		for _, b := range []byte(word) {
			switch {
			case 'a' <= b && b <= 'z' && letters > 0 && letters < 5:
				letters++
			case 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z':
				n, letters = n+1, 1
			default:
				n, letters = n+1, 0
			}
		}
		if word == "" {
			n++
		}
	}
	return n
}
