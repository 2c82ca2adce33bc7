package console

import (
	"html/template"
	"time"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/remit/remit/approvals/wording"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/display"
)

// formats are the functions that templates can call.
var formats = template.FuncMap{
	"link": link, "clip": display.Clip, "visible": display.Visible, "label": english.Label,
	"sentence": wording.Sentence, "number": number, "count": count, "fold": fold, "author": task.WordAuthor,
	"span":    func(d canon.Duration) string { return wording.Span(time.Duration(d)) },
	"left":    func(t time.Time) string { return wording.Span(time.Until(t)) },
	"instant": func(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") },
	"effect":  wording.Effect,
	"scope":   wording.Scope,
	"status":  func(s task.Status) string { return statuses[s] },
	"outcome": func(o task.Category) string { return outcomes[o] },
}

var statuses = map[task.Status]string{
	task.PendingApproval: "Waiting", task.Active: "Active", task.Completed: "Completed", task.Denied: "Denied",
	task.Cancelled: "Cancelled", task.Revoked: "Revoked", task.Expired: "Expired", task.Failed: "Failed",
}

var outcomes = map[task.Category]string{
	task.Allowed: "Allowed", task.Refused: "Denied", task.Escalated: "Asked a person", task.WouldDeny: "Would deny", task.WouldEscalate: "Would ask",
}

func number(n any) string { return message.NewPrinter(language.English).Sprint(n) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// folded is a text whose end waits behind a button, so that it cannot push the rest of a page away.
type folded struct {
	Start, Rest string
	More        int
}

func fold(text string) folded {
	const maxCharacters, maxLines = 400, 8
	characters, lines := 0, 1
	for at, r := range text {
		if r == '\n' {
			lines++
		}
		characters++
		if characters > maxCharacters || lines > maxLines {
			return folded{display.ProseLines(text[:at]), display.ProseLines(text[at:]), utf8.RuneCountInString(text[at:])}
		}
	}
	return folded{Start: display.ProseLines(text)}
}
