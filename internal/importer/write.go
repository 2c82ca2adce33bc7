package importer

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

// Mark starts the comment on a line that needs a person's eye.
const Mark = "review:"

const header = `Drafted by remit catalog import. Read it before use: agents are shown these descriptions,
and only what is a target, an amount or an option here is bounded. Doubtful lines have a comment.`

// YAML gives the catalog. It fails only for an upstream or a prefix that is not valid.
func (d *Draft) YAML() ([]byte, error) {
	root := mapping()
	if d.Upstream != nil {
		put(root, "upstream", block(nodeOf(d.Upstream)))
	}
	if d.Prefix != "" {
		put(root, "prefix", text(d.Prefix))
	}
	tools := sequence()
	for _, t := range d.tools {
		tools.Content = append(tools.Content, t.node())
	}
	put(root, "tools", tools)
	for _, name := range slices.Sorted(maps.Keys(d.kinds)) {
		add(child(root, "kinds", mapping()), name, marked(nodeOf(d.kinds[name]), d.kindDoubts[name]))
	}
	for _, o := range d.LeftOut {
		ignore(root, o)
	}
	out := encode(&yaml.Node{Kind: yaml.DocumentNode, HeadComment: header, Content: []*yaml.Node{root}})
	_, err := catalog.FromText("the draft", out)
	return out, err
}

func ignore(root *yaml.Node, o Omission) {
	name := text(o.Tool)
	if name.LineComment = comment(o.Why); o.Faulty {
		marked(name, o.Why)
	}
	list := block(child(root, "ignore", sequence()))
	list.Content = append(list.Content, name)
}

func (t *tool) node() *yaml.Node {
	n := mapping(text("name"), marked(text(t.Name), t.nameDoubt))
	if t.Description != "" {
		put(n, "description", marked(text(t.Description), t.wordingDoubt))
	}
	put(n, "effect", marked(text(string(t.Effect)), t.doubt))
	if t.EffectBy != nil {
		put(n, "effect_by", nodeOf(t.EffectBy))
	}
	for _, a := range t.args {
		add(child(n, "arguments", mapping()), a.Path, a.node())
	}
	for _, kind := range slices.Sorted(maps.Keys(t.Yields)) {
		list := nodeOf([]*catalog.Yield(t.Yields[kind]))
		for i, y := range t.Yields[kind] {
			if y.Pattern == nil && y.Within == nil {
				list.Content[i] = text(y.Path.Text)
			}
		}
		put(child(n, "yields", mapping()), kind, list)
	}
	if t.yieldDoubt != "" {
		marked(n.Content[len(n.Content)-2], t.yieldDoubt)
	}
	t.pin(n)
	return n
}

// pin writes what ties a tool to its server's definition.
func (t *tool) pin(n *yaml.Node) {
	put(n, "pin", text(t.Pin))
	if t.InputSchema == nil {
		remove(n, "input_schema")
	} else {
		put(n, "input_schema", nodeOf(t.InputSchema))
	}
}

func (a *argument) node() *yaml.Node { return marked(nodeOf(a.Argument), a.doubt) }

func marked(n *yaml.Node, doubt string) *yaml.Node {
	if doubt != "" {
		n.LineComment = comment(Mark + " " + doubt)
	}
	return n
}

func comment(text string) string { return "# " + display.Visible(display.Clip(text, 300)) }

// encode spells out invisible characters. They stand only in double quotes,
// where the escape means the same.
func encode(n *yaml.Node) []byte {
	var raw, out bytes.Buffer
	enc := yaml.NewEncoder(&raw)
	enc.SetIndent(2)
	if err := enc.Encode(n); err != nil {
		panic(err) // The nodes are this package's own, or a parser's.
	}
	for line := range strings.Lines(raw.String()) {
		if line = strings.TrimSuffix(line, "\n"); strings.Contains(line, `"`) {
			line = display.Visible(line)
		}
		out.WriteString(line + "\n")
	}
	return out.Bytes()
}

// plainText is what every YAML parser reads as the same string.
var plainText = regexp.MustCompile(`^[A-Za-z$_][A-Za-z0-9$_./*:\[\] ,'()@=-]*$`)

var olderBooleans = lexical.SetOf("y n yes no on off")

func text(value string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if !plainText.MatchString(value) || olderBooleans[strings.ToLower(value)] {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// nodeOf writes a value on one line as its JSON form has it, keys in that order.
func nodeOf(v any) *yaml.Node {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // Each value was decoded from JSON or made here.
	}
	return readNode(jsontext.NewDecoder(bytes.NewBuffer(data)))
}

func readNode(dec *jsontext.Decoder) *yaml.Node {
	token, _ := dec.ReadToken()
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	switch token.Kind() {
	case '"':
		return text(token.String())
	case '{':
		n.Kind = yaml.MappingNode
	case '[':
	case '0':
		number, _ := canon.ParseNumber(token.String())
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(number)}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}
	}
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		n.Content = append(n.Content, readNode(dec))
	}
	_, _ = dec.ReadToken()
	return n
}

func block(n *yaml.Node) *yaml.Node {
	n.Style = 0
	return n
}

func sequence(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}

// mapping takes keys and values in turn.
func mapping(entries ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: entries}
}

// indexOf gives the index of a key's value, or -1.
func indexOf(n *yaml.Node, key string) int {
	for i := 0; i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return i + 1
		}
	}
	return -1
}

func add(n *yaml.Node, key string, value *yaml.Node) { n.Content = append(n.Content, text(key), value) }

// put keeps the operator's comment on a value that it replaces.
func put(n *yaml.Node, key string, value *yaml.Node) {
	i := indexOf(n, key)
	if i < 0 {
		add(n, key, value)
		return
	}
	if own, _, _ := strings.Cut(n.Content[i].LineComment, "# "+Mark); own != "" {
		commented := value
		if value.Kind != yaml.ScalarNode && value.Style != yaml.FlowStyle {
			commented = n.Content[i-1] // A block starts on the next line.
		}
		commented.LineComment = strings.TrimSpace(strings.TrimSpace(own) + " " + value.LineComment)
	}
	n.Content[i] = value
}

func remove(n *yaml.Node, key string) {
	if i := indexOf(n, key); i >= 0 {
		n.Content = slices.Delete(n.Content, i-1, i+1)
	}
}

// child gives a key's value, which is absent when it has none.
func child(n *yaml.Node, key string, absent *yaml.Node) *yaml.Node {
	if i := indexOf(n, key); i >= 0 && n.Content[i].Kind == absent.Kind {
		return n.Content[i]
	}
	put(n, key, absent)
	return absent
}
