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

// Mark starts the comment on a line that a person should review.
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
	if d.audience != "" {
		put(root, "audience", marked(text(string(d.audience)), d.audienceNote))
	}
	tools := sequence()
	for _, t := range d.tools {
		tools.Content = append(tools.Content, t.node())
	}
	put(root, "tools", tools)
	for _, name := range slices.Sorted(maps.Keys(d.kinds)) {
		add(child(root, "kinds", mapping()), name, marked(nodeOf(d.kinds[name]), d.kindNotes[name]))
	}
	for _, o := range d.LeftOut {
		addIgnored(root, o)
	}
	out := encode(&yaml.Node{Kind: yaml.DocumentNode, HeadComment: header, Content: []*yaml.Node{root}})
	_, err := catalog.FromText("the draft", out)
	return out, err
}

// addIgnored adds an omitted tool to the catalog's ignore list, with the reason as a comment.
func addIgnored(root *yaml.Node, o Omission) {
	name := text(o.Tool)
	name.LineComment = comment(o.Why)
	if o.Faulty {
		marked(name, o.Why)
	}
	list := block(child(root, "ignore", sequence()))
	list.Content = append(list.Content, name)
}

func (t *tool) node() *yaml.Node {
	n := mapping(text("name"), marked(text(t.Name), t.nameNote))
	if t.Description != "" {
		put(n, "description", marked(text(t.Description), t.descriptionNote))
	}
	phrases, note := t.phrases()
	putPhrases(n, phrases, note)
	put(n, "effect", marked(text(string(t.Effect)), t.effectNote))
	if t.EffectBy != nil {
		put(n, "effect_by", nodeOf(t.EffectBy))
	}
	if t.Audience != "" {
		put(n, "audience", marked(text(string(t.Audience)), t.audienceNote))
	}
	if t.SendsText != nil {
		put(n, "sends_text", nodeOf(t.SendsText))
	}
	if t.Sensitive {
		put(n, "sensitive", nodeOf(true))
	}
	if len(t.Needs) > 0 {
		put(n, "needs", nodeOf(t.Needs))
	}
	for _, a := range t.args {
		add(child(n, "arguments", mapping()), a.Path, a.node())
	}
	for _, kind := range slices.Sorted(maps.Keys(t.Yields)) {
		put(child(n, "yields", mapping()), kind, yieldsNode(t.Yields[kind]))
	}
	if t.yieldNote != "" {
		marked(n.Content[len(n.Content)-2], t.yieldNote)
	}
	t.writePin(n)
	return n
}

// yieldsNode writes each yield as its path alone where that says it all.
func yieldsNode(yields []*catalog.Yield) *yaml.Node {
	list := nodeOf(yields)
	for i, y := range yields {
		if y.Pattern == nil && y.Within == nil && y.By == nil {
			list.Content[i] = text(y.Path.Text)
		}
	}
	return list
}

// writePin writes the pin and the schema, which tie a tool to its server's definition.
func (t *tool) writePin(n *yaml.Node) {
	put(n, "pin", text(t.Pin))
	if t.InputSchema == nil {
		remove(n, "input_schema")
	} else {
		put(n, "input_schema", nodeOf(t.InputSchema))
	}
}

func (a *argument) node() *yaml.Node { return marked(nodeOf(a.Argument), a.note) }

// marked marks a node for review, unless the note is empty.
func marked(n *yaml.Node, note string) *yaml.Node {
	if note != "" {
		n.LineComment = comment(Mark + " " + note)
	}
	return n
}

func comment(text string) string { return "# " + display.Visible(display.Clip(text, 300)) }

// encode gives a node's YAML, with invisible characters written as escapes. Such characters
// occur only inside double quotes, where an escape has the same meaning.
func encode(n *yaml.Node) []byte {
	var raw, out bytes.Buffer
	enc := yaml.NewEncoder(&raw)
	enc.SetIndent(2)
	if err := enc.Encode(n); err != nil {
		panic(err) // The nodes are this package's own, or a parser's.
	}
	for line := range strings.Lines(raw.String()) {
		line = strings.TrimSuffix(line, "\n")
		if strings.Contains(line, `"`) {
			line = display.Visible(line)
		}
		out.WriteString(line + "\n")
	}
	return out.Bytes()
}

// plainText matches the text that every YAML parser reads as the same string without quotes.
var plainText = regexp.MustCompile(`^[A-Za-z$_][A-Za-z0-9$_./*:\[\] ,'()@=-]*$`)

// olderBooleans are the words that YAML 1.1 reads as booleans unless they are quoted.
var olderBooleans = lexical.SetOf("y n yes no on off")

func text(value string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if !plainText.MatchString(value) || olderBooleans[strings.ToLower(value)] {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// nodeOf gives a one-line YAML node for a value's JSON form, with the keys in the same order.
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

// mapping makes a YAML mapping from alternating keys and values.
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

// put sets a key's value. It keeps the operator's comment on a value that it replaces.
func put(n *yaml.Node, key string, value *yaml.Node) {
	i := indexOf(n, key)
	if i < 0 {
		add(n, key, value)
		return
	}
	if own, _, _ := strings.Cut(n.Content[i].LineComment, "# "+Mark); own != "" {
		commented := value
		if value.Kind != yaml.ScalarNode && value.Style != yaml.FlowStyle {
			commented = n.Content[i-1] // The comment goes on the key, because a block starts on the next line.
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

// child gives a key's value. If there is none of the fallback's kind, it first sets the key to the fallback.
func child(n *yaml.Node, key string, fallback *yaml.Node) *yaml.Node {
	if i := indexOf(n, key); i >= 0 && n.Content[i].Kind == fallback.Kind {
		return n.Content[i]
	}
	put(n, key, fallback)
	return fallback
}
