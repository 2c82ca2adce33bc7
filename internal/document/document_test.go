package document_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/document"
)

type settings struct {
	Name  string `json:"name"`
	Items []struct {
		ID   canon.Scalar `json:"id"`
		Note string       `json:"note"`
	} `json:"items"`
}

func decode(name, text string) (s settings, err error) {
	doc, err := document.Read(name, strings.NewReader(text))
	if err == nil {
		err = doc.Decode(&s)
	}
	return s, err
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const clean = "name: café\nitems:\n  - {id: 0123, note: a}\n  - {id: 2023-11-30, note: a}\n"
	want, err := decode("f.yaml", clean)
	if err != nil || want.Items[0].ID.Text != "0123" || want.Items[1].ID.Text != "2023-11-30" {
		t.Fatalf("got %+v, %v", want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	const asJSON = "{\n\t\"name\": \"caf\\u00e9\",\n\t\"items\": [{\"id\": \"0123\", \"note\": \"a\"}, {\"id\": \"2023-11-30\", \"note\": \"a\"}]}"
	for name, text := range map[string]string{
		"bom.yaml":     "\ufeff" + clean,
		"crlf.yaml":    strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf16.yaml":   utf16,
		"marks.yaml":   "# a note\n---\n" + clean + "\n---\n",
		"merge.yaml":   "name: café\nitems:\n  - &a {id: 0123, note: a}\n  - {<<: *a, id: 2023-11-30}\n",
		"bom.JSON":     "\ufeff" + asJSON,
		"as-json.yaml": asJSON,
	} {
		if got, err := decode(name, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAFaultNamesFileAndLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	for _, c := range [][3]string{
		{"f.yaml", "name: a\n\n# why\nitems:\n  - id: 1\n    nota: x\n", "f.yaml:6: items[0].nota: unknown field"},
		{"f.yaml", "name: a\nname: b\n", "f.yaml:2: name: duplicate key"},
		{"f.yaml", "name: a\nitems: 3\n", "f.yaml:2: items: must be a list"},
		{"f.yaml", "name: a\nitems:\n\t- x\n", "f.yaml:3: invalid YAML"},
		{"f.yaml", "name: a\n---\nname: b\n", "f.yaml:2: a second YAML document"},
		{"f.yaml", "name: &a [*a]\n", "f.yaml:1: nested deeper"},
		{"f.yaml", "name: &a {<<: *a}\n", "f.yaml:1: nested deeper"},
		{"f.yaml", bomb, "once its aliases are expanded"},
		{"f.json", "{\n\"name\": \"a\",\n\"items\": [,]}", "f.json:3: "},
		{"f.json", strings.Repeat(" ", document.MaxSize+1), "f.json: larger than 32 MiB"},
	} {
		if _, err := decode(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.40q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzYAML(f *testing.F) {
	f.Add("a: &x {b: [1, 0x1f, ~, yes, 'q']}\nc:\n  <<: [*x]\n  d: |\n    text\n")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := document.Read("f.yaml", strings.NewReader(text))
		if err != nil {
			return
		}
		if _, err := canon.Parse(doc.JSON); err != nil && strings.Contains(err.Error(), "invalid JSON") {
			t.Fatalf("%q became %s: %v", text, doc.JSON, err)
		}
	})
}
