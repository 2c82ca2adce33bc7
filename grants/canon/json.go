// Package canon gives every value one form, so that what is shown, what is
// checked and what is executed cannot differ.
//
// A JSON value is nil, a bool, a string, a [Number], a []any or a
// map[string]any.
package canon

import (
	"bytes"
	stdjson "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/remit/remit/internal/located"
)

// MaxDepth is the deepest nesting of JSON that is read.
const MaxDepth = 64

// maxDigits bounds a number's literal and its exponent, which keeps exact
// arithmetic cheap.
const maxDigits = 400

// Number is an exact decimal with no exponent and no needless zero.
type Number = stdjson.Number

var errTooDeep = fmt.Errorf("JSON is nested deeper than %d levels", MaxDepth)

// Parse reads one JSON value. It refuses duplicate keys, invalid UTF-8,
// nesting past [MaxDepth] and numbers too large to compare.
func Parse(data []byte) (any, error) {
	dec := parsers.Get().(*parser)
	dec.input, dec.room = *bytes.NewBuffer(data), len(data)+1<<16
	dec.Reset(&dec.input)
	defer func() {
		dec.input = bytes.Buffer{}
		dec.Reset(&dec.input) // It lets go of the data.
		parsers.Put(dec)
	}()
	v, err := parseValue(dec)
	if err != nil {
		return nil, explain(err)
	}
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, &located.Error{Offset: dec.InputOffset(), Cause: "more text follows the JSON value"}
	}
	return v, nil
}

var parsers = sync.Pool{New: func() any { return &parser{} }}

type parser struct {
	jsontext.Decoder
	input bytes.Buffer
	// room is how many digits writing out exponents may still add.
	room int
}

func parseValue(dec *parser) (any, error) {
	tok, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	if dec.StackDepth() > MaxDepth {
		return nil, errTooDeep
	}
	switch tok.Kind() {
	case '{':
		object := map[string]any{}
		for dec.PeekKind() != '}' {
			tok, err = dec.ReadToken()
			if err != nil {
				return nil, err
			}
			key := tok.String()
			object[key], err = parseValue(dec)
			if err != nil {
				return nil, err
			}
		}
		_, err = dec.ReadToken()
		return object, err
	case '[':
		list := []any{}
		for dec.PeekKind() != ']' {
			item, err := parseValue(dec)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err = dec.ReadToken()
		return list, err
	case '0':
		literal := tok.String()
		n, err := ParseNumber(literal)
		dec.room -= len(n) - len(literal)
		if dec.room < 0 {
			return nil, errors.New("the numbers' exponents add too many digits")
		}
		return n, err
	case '"':
		return tok.String(), nil
	case 'n':
		return nil, nil
	default:
		return tok.Bool(), nil
	}
}

// ParseNumber gives the canonical form of a JSON number literal.
func ParseNumber(literal string) (Number, error) {
	if literal == "" || !strings.ContainsAny(literal[:1], "-0123456789") || !jsontext.Value(literal).IsValid() ||
		strings.TrimSpace(literal) != literal {
		return "", fmt.Errorf("%.40q is not a number", literal)
	}
	_, exponent, scientific := strings.Cut(strings.ToLower(literal), "e")
	shift, err := strconv.Atoi(exponent)
	if scientific && (err != nil || shift > maxDigits || shift < -maxDigits) || len(literal) > maxDigits {
		return "", errNumberSize(literal)
	}
	text := literal
	if scientific {
		exact, _ := new(big.Rat).SetString(literal)
		decimals, _ := exact.FloatPrec()
		text = exact.FloatString(decimals)
		if len(text) > maxDigits {
			return "", errNumberSize(literal)
		}
	}
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if text == "-0" {
		text = "0"
	}
	return Number(text), nil
}

func errNumberSize(literal string) error {
	return fmt.Errorf("the number %.40s has more than %d digits", literal, maxDigits)
}

// Compare orders two canonical numbers exactly.
func Compare(a, b Number) int {
	x, _ := new(big.Rat).SetString(string(a))
	y, _ := new(big.Rat).SetString(string(b))
	return x.Cmp(y)
}

// Encode writes a JSON value with sorted keys and no spaces.
func Encode(v any) jsontext.Value { return appendValue(make([]byte, 0, 128), v) }

func appendValue(out []byte, v any) []byte {
	switch v := v.(type) {
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(v)) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(append(appendValue(out, key), ':'), v[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(out, item)
		}
		return append(out, ']')
	case string:
		out, _ = jsontext.AppendQuote(out, v) // Parse has refused invalid UTF-8.
		return out
	case Number:
		return append(out, v...)
	case bool:
		return strconv.AppendBool(out, v)
	default:
		return append(out, "null"...)
	}
}

// Decode fills a Go value from JSON as strictly as [Parse] reads it, and also
// refuses unknown fields. Its error is an [*located.Error].
func Decode(data []byte, into any) error {
	if err := checkDepth(data); err != nil {
		return explain(err)
	}
	return explain(json.Unmarshal(data, into, json.RejectUnknownMembers(true)))
}

// DecodeForeign is [Decode] for a format that others own and extend: it skips
// unknown fields.
func DecodeForeign(data []byte, into any) error { return explain(json.Unmarshal(data, into)) }

// checkDepth leaves every other fault for the decoder to report.
func checkDepth(data []byte) error {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= MaxDepth {
		return nil
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	for _, err := dec.ReadToken(); err == nil; _, err = dec.ReadToken() {
		if dec.StackDepth() > MaxDepth {
			return errTooDeep
		}
	}
	return nil
}

// Empty reports whether a value is null, "", [] or {}.
func Empty(v any) bool {
	switch v := v.(type) {
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	default:
		return v == nil
	}
}

// Text is a string itself, and the canonical JSON of any other value.
func Text(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	return string(Encode(v))
}
