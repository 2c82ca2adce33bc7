package source_test

import (
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/intent/source"
)

func of(prompt string) *source.Source { return source.New(prompt, nil, grants.Context{}, "") }

func TestANumberIsGroundedHoweverItIsWritten(t *testing.T) {
	for _, c := range []struct {
		prompt, value, words string
		want                 bool
	}{
		{"offer 118k", "118000", "118k", true},
		{"offer 118k", "119000", "118k", false},
		{"offer 118", "118000", "118", false},
		{"offer $1.5 million", "1500000", "$1.5 million", true},
		{"zahle 1.234,50 €", "1234.5", "1.234,50", true},
		{"zahle 1.200 €", "1200", "1.200", true},
		{"paie 1 234,50 €", "1234.50", "1 234,50", true},
		{"pay 1,20,000", "120000", "1,20,000", true},
		{"请付5万元", "50000", "5万", true},
		{"pay two hundred", "200", "two hundred", true},
		{"pay two hundred", "300", "three hundred", false},
		{"pay it", "300", "", false},
		{"pay 1,200", "200", "200", false},
		{"pay 10%", "10", "10", false},
		{"pay order A-10", "10", "A-10", false},
		{"pay 5", "-5", "5", false},
	} {
		if _, got := of(c.prompt).Number(c.value, c.words); got != c.want {
			t.Errorf("%s as %q in %q: got %v", c.value, c.words, c.prompt, got)
		}
	}
}

func TestAPercentageMayBeARiseOrACut(t *testing.T) {
	for value, want := range map[string]bool{"10": true, "110": true, "90": true, "120": false, "1000": false} {
		if _, got := of("change it by 10%").Percent(value, "10%"); got != want {
			t.Errorf("%s: got %v", value, got)
		}
	}
}

func TestAQuoteIsThePromptsOwnSpelling(t *testing.T) {
	src := of("Read Ann’s notes, then post them.")
	for quote, want := range map[string]string{"read ann's notes": "Read Ann’s notes", "then post it": "then post", "delete all the notes": "", "...": ""} {
		got, ok := src.LooseQuote(quote)
		if ok != (want != "") || ok && got != want {
			t.Errorf("%q gave %q, %v", quote, got, ok)
		}
	}
	if _, ok := src.Quote("then post it"); ok {
		t.Error("a changed quote passed as exact")
	}
}
