package catalog

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"regexp"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// Yield is a result field that a later call may be bound to. It is written as
// its path alone, or as an object.
type Yield struct {
	// Path defaults to the whole result when there is a Pattern.
	Path Path `json:"path,omitzero"`
	// Pattern takes ids out of text, line by line. It is anchored and has one group.
	Pattern *regexp.Regexp `json:"pattern,omitzero"`
	// Within reads a scoped value's scope from its record, by argument name. A
	// name that is not here is read from the call that gave the result.
	Within map[string]Path `json:"within,omitempty"`

	// By lists the fields of the value's record that `where` may read. The service must vouch for them too.
	// The record of a Pattern is its line.
	By canon.List[Path] `json:"by,omitempty"`

	Kind *Kind `json:"-"`
}

// Field is the name by which a permission picks this yield.
func (y *Yield) Field() string { return y.Path.Text }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (y *Yield) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &y.Path)
	}
	type fields Yield
	return json.UnmarshalDecode(dec, (*fields)(y))
}

func (y *Yield) prepare(k *Kind) error {
	if y == nil || y.Path.Path == nil && y.Pattern == nil {
		return errors.New("a yield needs a path or a pattern")
	}
	y.Kind = k
	if y.Pattern == nil {
		return nil
	}
	if k.Format == canon.Email || k.Format == canon.URL {
		return errors.New("a pattern may yield ids, never addresses: anyone can plant one in text")
	}
	if !strings.HasPrefix(y.Pattern.String(), "^") || y.Pattern.NumSubexp() != 1 {
		return errors.New("a pattern must start with ^ and have exactly one group")
	}
	if y.Path.Path == nil {
		return y.Path.UnmarshalText([]byte("$"))
	}
	return nil
}
