package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/grants/canon"
)

type lineError struct {
	line  int
	cause string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.cause) }

var parserFault = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// fromYAML writes YAML as JSON, each value on the line where it stood.
func fromYAML(data []byte) ([]byte, error) {
	w := jsonWriter{line: 1}
	dec := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var doc yaml.Node
		err := dec.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF) && w.out == nil:
			return []byte("{}"), nil
		case errors.Is(err, io.EOF):
			return w.out, nil
		case err != nil:
			if m := parserFault.FindStringSubmatch(err.Error()); m != nil {
				line, _ := strconv.Atoi(m[1])
				err = &lineError{max(line, 1), "invalid YAML: " + m[2]}
			}
			return nil, err
		case doc.Content[0].ShortTag() == "!!null":
		case w.out != nil:
			return nil, &lineError{doc.Line, "a second YAML document starts here; keep one in a file"}
		default:
			if err := w.value(doc.Content[0], 0); err != nil {
				return nil, err
			}
		}
	}
}

type jsonWriter struct {
	out   []byte
	line  int
	steps int
}

// visit bounds the work that aliases can cause.
func (w *jsonWriter) visit(n *yaml.Node, depth int) error {
	w.steps++
	if w.steps > MaxSize/8 || len(w.out) > MaxSize {
		return &lineError{n.Line, fmt.Sprintf("larger than %d MiB once its aliases are expanded", MaxSize>>20)}
	}
	if depth > canon.MaxDepth {
		return &lineError{n.Line, fmt.Sprintf("nested deeper than %d levels", canon.MaxDepth)}
	}
	return nil
}

func (w *jsonWriter) reach(line int) {
	for ; w.line < line; w.line++ {
		w.out = append(w.out, '\n')
	}
}

func (w *jsonWriter) value(n *yaml.Node, depth int) error {
	if err := w.visit(n, depth); err != nil {
		return err
	}
	w.reach(n.Line)
	switch n.Kind {
	case yaml.AliasNode:
		return w.value(n.Alias, depth)
	case yaml.MappingNode:
		return w.mapping(n, depth)
	case yaml.SequenceNode:
		w.out = append(w.out, '[')
		for i, item := range n.Content {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			if err := w.value(item, depth+1); err != nil {
				return err
			}
		}
		w.out = append(w.out, ']')
	default:
		w.out = append(w.out, canon.Encode(scalar(n))...)
	}
	return nil
}

// scalar keeps as text whatever JSON would not read as a number, so that an id
// such as 0123 or a date is not changed.
func scalar(n *yaml.Node) any {
	switch n.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		if b, err := strconv.ParseBool(n.Value); err == nil {
			return b
		}
	case "!!int", "!!float":
		if _, err := canon.ParseNumber(n.Value); err == nil {
			return canon.Number(n.Value)
		}
	}
	return n.Value
}

func (w *jsonWriter) mapping(n *yaml.Node, depth int) error {
	pairs, err := w.pairs(n, depth)
	if err != nil {
		return err
	}
	w.out = append(w.out, '{')
	for i, pair := range pairs {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.reach(pair[0].Line)
		w.out = append(append(w.out, canon.Encode(pair[0].Value)...), ':')
		if err := w.value(pair[1], depth+1); err != nil {
			return err
		}
	}
	w.out = append(w.out, '}')
	return nil
}

// pairs gives a mapping's own entries, then those that `<<` merges in.
func (w *jsonWriter) pairs(n *yaml.Node, depth int) ([][2]*yaml.Node, error) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind != yaml.MappingNode {
		return nil, &lineError{n.Line, "only mappings can be merged with <<"}
	}
	var pairs [][2]*yaml.Node
	var bases []*yaml.Node
	seen := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if err := w.visit(key, depth); err != nil {
			return nil, err
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, &lineError{key.Line, "a key must be plain text"}
		case key.ShortTag() != "!!merge":
			pairs, seen[key.Value] = append(pairs, [2]*yaml.Node{key, value}), true
		case value.Kind == yaml.SequenceNode:
			bases = append(bases, value.Content...)
		default:
			bases = append(bases, value)
		}
	}
	for _, base := range bases {
		if err := w.visit(base, depth); err != nil {
			return nil, err
		}
		inherited, err := w.pairs(base, depth+1)
		if err != nil {
			return nil, err
		}
		for _, pair := range inherited {
			if !seen[pair[0].Value] {
				pairs, seen[pair[0].Value] = append(pairs, pair), true
			}
		}
	}
	return pairs, nil
}
