package canon

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"time"
)

// Scalar is a string, number or boolean. Scalars compare by Text, so the id 7
// and the id "7" are one value.
type Scalar struct {
	Text string
	// Bare marks a number or a boolean, which JSON writes without quotes.
	Bare bool
}

// ScalarOf turns a JSON value into a scalar. A list or an object becomes its
// canonical text.
func ScalarOf(v any) Scalar {
	switch v.(type) {
	case Number, bool:
		return Scalar{Text: Text(v), Bare: true}
	default:
		return Scalar{Text: Text(v)}
	}
}

// Strings makes a scalar of each string.
func Strings(texts ...string) []Scalar {
	out := make([]Scalar, len(texts))
	for i, text := range texts {
		out[i].Text = text
	}
	return out
}

// AsNumber gives the canonical form of a number, and any other scalar as it is.
func (s Scalar) AsNumber() Scalar {
	if n, err := ParseNumber(s.Text); s.Bare && err == nil {
		s.Text = string(n)
	}
	return s
}

// MarshalJSON implements json.Marshaler.
func (s Scalar) MarshalJSON() ([]byte, error) {
	if s.Bare {
		return []byte(s.Text), nil
	}
	return Encode(s.Text), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	v, err := Parse(data)
	switch v.(type) {
	case Number:
		// The digits stay as they were written, since the id 1.10 is not the id 1.1.
		*s = Scalar{Text: string(data), Bare: true}
		return nil
	case string, bool:
		*s = ScalarOf(v)
		return nil
	}
	return errors.Join(err, errors.New("must be a string, a number or a boolean"))
}

// List is a list that may be written as its only element.
type List[T any] []T

// MarshalJSONTo implements json.MarshalerTo.
func (l List[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if len(l) == 1 {
		return json.MarshalEncode(enc, l[0])
	}
	return json.MarshalEncode(enc, []T(l))
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *List[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind == '[' || kind == 'n' {
		return json.UnmarshalDecode(dec, (*[]T)(l))
	}
	*l = make(List[T], 1)
	return json.UnmarshalDecode(dec, &(*l)[0])
}

// Duration is a positive length of time, written like "15m". Zero means unset.
type Duration time.Duration

// Or gives the duration, or the fallback when it is unset.
func (d Duration) Or(fallback time.Duration) time.Duration {
	if d == 0 {
		return fallback
	}
	return time.Duration(d)
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%.40q is not a positive duration such as 90s, 15m or 2h", text)
	}
	*d = Duration(parsed)
	return nil
}
