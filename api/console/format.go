package console

import (
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/display"
)

// formats are the functions that templates can call.
var formats = template.FuncMap{
	"link": link, "clip": display.Clip, "visible": display.Visible, "label": english.Label,
	"sentence": sentence, "number": number, "count": count, "fold": fold, "author": task.WordAuthor,
	"span":    func(d canon.Duration) string { return span(time.Duration(d)) },
	"left":    func(t time.Time) string { return span(time.Until(t)) },
	"instant": func(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") },
	"effect":  func(e catalog.Effect) string { return effects[e] },
	"status":  func(s task.Status) string { return statuses[s] },
	"outcome": func(o task.Category) string { return outcomes[o] },
}

var effects = map[catalog.Effect]string{
	catalog.Read: "Reads", catalog.Fetch: "Reaches the web", catalog.Write: "Sends or changes", catalog.Destructive: "Deletes or overwrites",
}

var statuses = map[task.Status]string{
	task.PendingApproval: "Waiting", task.Active: "Active", task.Completed: "Completed", task.Denied: "Denied",
	task.Cancelled: "Cancelled", task.Revoked: "Revoked", task.Expired: "Expired", task.Failed: "Failed",
}

var outcomes = map[task.Category]string{
	task.Allowed: "Allowed", task.Refused: "Denied", task.Escalated: "Asked a person", task.WouldDeny: "Would deny", task.WouldEscalate: "Would ask",
}

// sentence makes one of the broker's clauses stand alone.
func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[size:], ".") + "."
}

func number(n any) string { return message.NewPrinter(language.English).Sprint(n) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// span rounds up, as the script's countdown does.
func span(d time.Duration) string {
	switch minutes := (d + time.Minute - 1) / time.Minute; {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(0, (d+time.Second-1)/time.Second))
	case minutes < 120:
		return fmt.Sprintf("%d min", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%d h", minutes/60)
	default:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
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
