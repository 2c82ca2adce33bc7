package channeltest

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// Message is a direct message as it is now.
type Message struct {
	// To is a member's id, Notice the text of the notification, and Raw the blocks' JSON.
	To, Notice, Raw string

	ts     string
	blocks []block
}

type block struct {
	Type      string    `json:"type"`
	ID        string    `json:"block_id"`
	Text      *text     `json:"text"`
	Accessory *element  `json:"accessory"`
	Elements  []element `json:"elements"`
}

type text struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type element struct {
	Type   string `json:"type"`
	Action string `json:"action_id"`
	Value  string `json:"value"`
	// Text is a button's text object, or the string of a context block's text.
	Text    any      `json:"text"`
	Options []option `json:"options"`
	Initial []option `json:"initial_options"`
}

type option struct {
	Text  text   `json:"text"`
	Value string `json:"value"`
}

func (b block) controls() []element {
	if b.Accessory != nil {
		return []element{*b.Accessory}
	}
	return b.Elements
}

// readMessage refuses what Slack would refuse, and a section that is not plain text.
func readMessage(r *http.Request) (Message, error) {
	m := Message{Notice: r.FormValue("text"), Raw: r.FormValue("blocks")}
	if err := json.Unmarshal([]byte(m.Raw), &m.blocks); err != nil {
		return m, err
	}
	if len(m.blocks) > 50 || r.FormValue("unfurl_links") != "false" || r.FormValue("unfurl_media") != "false" {
		return m, errors.New("too many blocks, or unfurling is on")
	}
	for _, b := range m.blocks {
		if b.Type == "section" && !b.Text.isPlain(3000) {
			return m, fmt.Errorf("a section is empty, too long or not plain: %.80v", b.Text)
		}
		for _, e := range b.controls() {
			if len(e.Options) > 10 || slices.ContainsFunc(e.Options, func(o option) bool { return !o.Text.isPlain(75) }) {
				return m, fmt.Errorf("too many options, or a bad one: %v", e.Options)
			}
		}
	}
	return m, nil
}

func (t text) isPlain(limit int) bool {
	return t.Type == "plain_text" && t.Text != "" && utf8.RuneCountInString(t.Text) <= limit
}

func (m Message) channel() string { return "D" + m.To }

// Text gives the message's sections, one after another.
func (m Message) Text() string {
	var lines []string
	for _, b := range m.blocks {
		if b.Text != nil {
			lines = append(lines, b.Text.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// Click is the press of a button. Its fields start as Slack would send them for the message's recipient.
type Click struct {
	Member, Team, Action, Value string
	// NoState leaves out the state of the message's controls.
	NoState bool

	message Message
	// picks holds the labels that the member has selected, by block.
	picks map[string][]string
}

// Button gives the press of the button with a label. Its Action is empty if there is none.
func (m Message) Button(label string) Click {
	click := Click{Member: m.To, Team: Team, message: m, picks: map[string][]string{}}
	for _, b := range m.blocks {
		for _, e := range b.controls() {
			if caption, _ := e.Text.(object); e.Type == "button" && caption["text"] == label {
				click.Action, click.Value = e.Action, e.Value
			}
		}
	}
	return click
}

// Untick clears the checkbox beside the section that holds some words.
func (c Click) Untick(words string) Click {
	for _, b := range c.message.blocks {
		if b.Accessory != nil && strings.Contains(b.Text.Text, words) {
			c.picks[b.ID] = nil
		}
	}
	return c
}

// Pick selects the options with a label.
func (c Click) Pick(label string) Click {
	for _, b := range c.message.blocks {
		for _, e := range b.controls() {
			if slices.ContainsFunc(e.Options, func(o option) bool { return o.Text.Text == label }) {
				c.picks[b.ID] = append(c.picks[b.ID], label)
			}
		}
	}
	return c
}

func (c Click) payload() object {
	payload := object{"type": "block_actions", "team": object{"id": c.Team}, "user": object{"id": c.Member, "team_id": c.Team},
		"container": object{"type": "message", "channel_id": c.message.channel(), "message_ts": c.message.ts},
		"actions":   []object{{"type": "button", "block_id": "any", "action_id": c.Action, "value": c.Value}}}
	if c.NoState {
		return payload
	}
	values := object{}
	for _, b := range c.message.blocks {
		for _, e := range b.controls() {
			if e.Options != nil {
				values[b.ID] = object{e.Action: c.state(b.ID, e)}
			}
		}
	}
	payload["state"] = object{"values": values}
	return payload
}

func (c Click) state(blockID string, e element) object {
	selected := e.Initial
	if labels, touched := c.picks[blockID]; touched {
		selected = slices.DeleteFunc(slices.Clone(e.Options), func(o option) bool { return !slices.Contains(labels, o.Text.Text) })
	}
	switch {
	case e.Type == "checkboxes":
		return object{"type": e.Type, "selected_options": selected}
	case len(selected) == 0:
		return object{"type": e.Type, "selected_option": nil}
	default:
		return object{"type": e.Type, "selected_option": selected[0]}
	}
}
