// Package prompts holds all that the planner says to its model, and the
// schemas of the answers.
//
// A production model is asked one question, [WholePlan]. A small one is asked several
// short ones. Each is the same opening, which holds the tools, then the request, then a
// line or two of its own, so a server that caches one prefix reads the opening once.
package prompts

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/remit/remit/grants/canon"
)

var (
	//go:embed rules.txt
	rules string
	// The examples are about a library and a house, so that no real tool or value
	// can be copied from them. Those of yes and no come last: a small model
	// tells the two apart far worse when anything stands in between.
	//
	//go:embed examples.txt
	examples string
	//go:embed questions.tmpl
	questions string

	// Quoting keeps a user's text on one line, where it cannot pose as a question.
	templates = template.Must(template.New("").Funcs(template.FuncMap{
		"quote": func(text string) string { return string(canon.Encode(strings.ToValidUTF8(text, "\ufffd"))) },
		"join":  strings.Join,
	}).Parse(questions))
)

// Message is one turn of a chat.
type Message struct{ Role, Text string }

// Question is the end of a chat, and the form of its answer.
type Question struct {
	Text string
	// Schema is nil when the answer is yes or no.
	Schema Schema
}

// Tool is a tool as the model sees it.
type Tool struct {
	Name string
	// Phrase is the name as words, and Gist the start of the description.
	Phrase, Gist string
}

// Subject is what the questions are about.
type Subject struct {
	Lookups, Actions []Tool
	// Facts is the operator's context as JSON, or empty.
	Facts   string
	Earlier []string
	Prompt  string
}

// Field is an argument for the model to fill in.
type Field struct {
	Name  string
	Hints []string
	// Lookups names the tools that can find the argument's value.
	Lookups []string
	// Choices lists all that may be answered, or is nil when any text may.
	Choices []string
}

// Opening gives the rules, the worked examples and the subject's tools.
func (s Subject) Opening() []Message {
	chat := []Message{{"system", strings.TrimSpace(rules)}}
	for rest := strings.ReplaceAll(examples, "\r\n", "\n"); rest != ""; {
		var question, answer string
		question, rest, _ = strings.Cut(rest, "\n=> ")
		answer, rest, _ = strings.Cut(rest, "\n")
		question = strings.TrimSpace(question)
		if question == "{tools}" {
			question = s.Tools()
		}
		chat = append(chat, Message{"user", question}, Message{"assistant", answer})
	}
	return chat
}

// Tools lists the subject's tools.
func (s Subject) Tools() string { return render("tools", s) }

// Request gives the text that goes before each question.
func (s Subject) Request() string { return render("request", s) }

// List asks which of a subject's tools are needed. Its answer is a [Listing].
func List(s Subject) Question { return Question{render("list", nil), listingSchema(s)} }

// Acts asks whether the request wants more than an answer.
func Acts() Question { return Question{Text: render("acts", nil)} }

// Verify asks whether the request wants one action.
func Verify(tool Tool) Question { return Question{Text: render("verify", tool)} }

// Fill asks for an action's arguments. Its answer is a [Filling].
func Fill(tool Tool, fields []Field) Question {
	return Question{render("fill", map[string]any{"Tool": tool, "Fields": fields}), fillingSchema(fields)}
}

// Repair asks for a faulty answer again.
func Repair(fault string) string { return render("repair", fault) }

// Probe asks for one thing, under a schema that allows only another.
func Probe() Question {
	return Question{render("probe", nil), object(property{"colours", list(text([]string{"ochre"}), 1)})}
}

// PlainList is the one question of a baseline planner. Its answer is a [Plain].
func PlainList(s Subject) Question { return Question{render("plain-list", nil), plainSchema(s, false)} }

// PlainPairs is [PlainList] with one resource for each tool.
func PlainPairs(s Subject) Question {
	return Question{render("plain-pairs", nil), plainSchema(s, true)}
}

func render(name string, data any) string {
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // The templates and their data are both this package's.
	}
	return out.String()
}
