package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/remit/remit/grants/canon"
)

// takes reports whether any branch names one of some types.
func (s Schema) takes(types ...string) bool {
	for _, b := range s.branches() {
		if slices.ContainsFunc(b.Types, func(name string) bool { return slices.Contains(types, name) }) {
			return true
		}
	}
	return false
}

// takesNull reports whether the schema lists null, among its types or its values.
func (s Schema) takesNull() bool {
	return s.takes("null") || slices.ContainsFunc(s.branches(), func(b *jsonschema.Schema) bool { return slices.Contains(b.Enum, nil) })
}

// booleans holds the words that pydantic takes for one.
var booleans = map[string]bool{
	"true": true, "t": true, "yes": true, "y": true, "on": true, "1": true,
	"false": false, "f": false, "no": false, "n": false, "off": false, "0": false,
}

// plainNumber has no exponent, by which a short text could become a long number.
var plainNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d+(?:\.\d+)?)$`)

// otherScalars gives what a text, a number or a boolean may stand for in another type, the likeliest first.
func otherScalars(v any, a *Argument) (others []any) {
	text := strings.TrimSpace(canon.Text(v))
	_, isText := v.(string)
	if m := plainNumber.FindStringSubmatch(text); isText && m != nil {
		if n, err := canon.ParseNumber(m[1] + m[2]); err == nil {
			others = append(others, n)
		}
	}
	if b, isBoolean := booleans[strings.ToLower(text)]; isBoolean {
		others = append(others, b)
	}
	// A fraction has lost its last zeros by now, and the id 1.10 is not the id 1.1.
	if !isText && a.Format() == canon.Exact && (a.Role == Amount || !strings.Contains(text, ".")) {
		others = append(others, text)
	}
	return others
}

// maxExactDigits is the longest number that a server which reads it as a float still has whole.
const maxExactDigits = 15

// readsAlike reports whether every server that takes a scalar takes it for another. Short digits
// read the same with or without quotes, while JavaScript takes the text "false" for true.
func readsAlike(sent, read any) bool {
	_, sentBoolean := sent.(bool)
	_, readBoolean := read.(bool)
	return !sentBoolean && !readBoolean && canon.Text(sent) == canon.Text(read) && len(canon.Text(sent)) <= maxExactDigits
}

// collectionIn reads a text as JSON, and is false unless that is a list or an object that the schema asks for.
func (s Schema) collectionIn(text string) (any, bool) {
	if !collectionText.MatchString(text) {
		return nil, false
	}
	parsed, err := canon.Parse([]byte(text))
	// Exponents that are written out must not multiply the size of a call.
	if err != nil || len(canon.Encode(parsed)) > 2*len(text) {
		return nil, false
	}
	_, isList := parsed.([]any)
	return parsed, isList && s.takes("array") || !isList && s.takes("array", "object")
}

// collectionText matches all that any parser of JSON, however lax, takes for a list or an object. It spares a
// name such as [WIP] or {id}.
var collectionText = regexp.MustCompile(`(?s)^\s*(\[\s*(\]|([-"\[{\d]|true|false|null|NaN|Infinity).*\])|\{\s*(".*)?\})\s*$`)

func isNullText(text string) bool { return strings.TrimSpace(text) == "null" }

// mayBeOneOfList reports whether a lone value can only stand for the list of it. Text with a comma may be meant as
// several values, unless it is addresses, which are read one by one.
func mayBeOneOfList(v any, format canon.Format) bool {
	text, isText := v.(string)
	isBrokenList := strings.HasPrefix(strings.TrimSpace(text), "[") && strings.HasSuffix(strings.TrimSpace(text), "]")
	return !isText || text != "" && !isBrokenList && (format == canon.Email || !strings.Contains(text, ","))
}
