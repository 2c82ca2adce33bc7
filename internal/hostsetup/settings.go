package hostsetup

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// settings is a JSON file that is edited in place, so that its comments, order and spacing stay.
type settings struct {
	hasMark bool
	tree    hujson.Value
	root    *hujson.Object
	// newline and indent are the file's own.
	newline, indent string
}

const byteOrderMark = "\ufeff"

func parseSettings(text []byte) (*settings, error) {
	s := &settings{newline: "\n", indent: "  "}
	text, s.hasMark = bytes.CutPrefix(text, []byte(byteOrderMark))
	if bytes.Contains(text, []byte("\r\n")) {
		s.newline = "\r\n"
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	var err error
	// The library needs a line's end after a last comment. It is taken off again in bytes.
	s.tree, err = hujson.Parse(slices.Concat(text, []byte("\n")))
	if err != nil {
		// The file may hold secrets, so the error does not quote it.
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return nil, fmt.Errorf("%s is not valid JSON", place)
	}
	root, isObject := s.tree.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("it is not a JSON object")
	}
	s.root = root
	if len(root.Members) > 0 {
		lead := string(root.Members[0].Name.BeforeExtra)
		if end := strings.LastIndexByte(lead, '\n'); end >= 0 && strings.Trim(lead[end+1:], " \t") == "" {
			s.indent = lead[end+1:]
		}
	}
	return s, nil
}

func (s *settings) bytes() []byte {
	text := bytes.TrimSuffix(s.tree.Pack(), []byte("\n"))
	if s.hasMark {
		return append([]byte(byteOrderMark), text...)
	}
	return text
}

// member gives an object's value of that name, or nil. Of several it gives the last, which is the one that hosts read.
func member(object *hujson.Object, name string) *hujson.Value {
	for i, m := range slices.Backward(object.Members) {
		if m.Name.Value.(hujson.Literal).String() == name {
			return &object.Members[i].Value
		}
	}
	return nil
}

// memberAs gives the value of that name, if the value is an object that has one of that type.
func memberAs[T hujson.ValueTrimmed](v hujson.ValueTrimmed, name string) (found T, ok bool) {
	if object, isObject := v.(*hujson.Object); isObject && object != nil {
		if m := member(object, name); m != nil {
			found, ok = m.Value.(T)
		}
	}
	return found, ok
}

// margin starts a line for what lies at a depth.
func (s *settings) margin(depth int) string { return s.newline + strings.Repeat(s.indent, depth) }

// format lays a value out for its depth.
func (s *settings) format(value any, depth int) hujson.ValueTrimmed {
	// Neither can fail on Remit's own entries, given that invalid text is allowed.
	text, _ := json.Marshal(value, jsontext.WithIndent(s.indent), jsontext.AllowInvalidUTF8(true))
	parsed, _ := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(s.margin(depth))))
	return parsed.Value
}

// openLine makes room for a last item at a depth, and gives what comes before it. A comment stays with the item that it follows.
func (s *settings) openLine(closing *hujson.Extra, depth int) hujson.Extra {
	lead := append(bytes.Clone(bytes.TrimRight(*closing, " \t\r\n")), s.margin(depth)...)
	*closing = hujson.Extra(s.margin(depth - 1))
	return lead
}

func (s *settings) addMember(object *hujson.Object, name string, value any, depth int) {
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: s.openLine(&object.AfterExtra, depth), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: s.format(value, depth)},
	})
}

func (s *settings) addElement(list *hujson.Array, value any, depth int) {
	list.Elements = append(list.Elements, hujson.Value{BeforeExtra: s.openLine(&list.AfterExtra, depth), Value: s.format(value, depth)})
}

// removeElement and removeMember hand the comments before an item to what follows it.
func removeElement(list *hujson.Array, i int) {
	next := &list.AfterExtra
	if i+1 < len(list.Elements) {
		next = &list.Elements[i+1].BeforeExtra
	}
	keepComments(list.Elements[i].BeforeExtra, next)
	list.Elements = slices.Delete(list.Elements, i, i+1)
}

func removeMember(object *hujson.Object, value *hujson.Value) {
	for i := range object.Members {
		if &object.Members[i].Value != value {
			continue
		}
		next := &object.AfterExtra
		if i+1 < len(object.Members) {
			next = &object.Members[i+1].Name.BeforeExtra
		}
		keepComments(object.Members[i].Name.BeforeExtra, next)
		object.Members = slices.Delete(object.Members, i, i+1)
		return
	}
}

func keepComments(from hujson.Extra, to *hujson.Extra) {
	if isBlank(from) {
		return
	}
	if bytes.HasPrefix(bytes.TrimLeft(*to, "\r"), []byte("\n")) {
		from = bytes.TrimRight(from, " \t\r\n")
	}
	*to = slices.Concat(from, *to)
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
