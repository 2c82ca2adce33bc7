package grants_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

// typedTools has schemas as pydantic and zod write them.
const typedTools = `
tools:
  - name: create_event
    effect: write
    effect_by: {dry: {"true": read}}
    input_schema:
      $schema: http://json-schema.org/draft-07/schema#
      additionalProperties: false
      $defs: {place: {type: object, properties: {room: {type: integer}, open: {type: boolean}}}}
      properties:
        calendar: {type: string}
        number: {type: integer}
        price: {type: number}
        fee: {type: string}
        dry: {type: boolean}
        state: {enum: [open, closed], default: open}
        start: {type: string, format: date-time}
        guests: {type: array, items: {type: string}}
        rooms: {type: array, items: {type: integer}, minItems: 1}
        labels: {anyOf: [{type: string}, {type: array, items: {type: string}}]}
        team: {anyOf: [{type: string}, {type: "null"}], default: null}
        private: {type: [boolean, "null"], default: true}
        place: {$ref: "#/$defs/place"}
        stops: {type: array, items: {$ref: "#/$defs/place"}}
        extra: {type: object, additionalProperties: {type: integer}}
        note: {type: [string, object]}
        limit: {type: integer}
        debug: {type: boolean}
        anything: {}
    arguments:
      calendar: {role: target, kind: calendar, optional: true}
      number: {role: target}
      price: {role: amount}
      fee: {role: amount}
      dry: {role: option}
      state: {role: option}
      start: {role: target}
      guests: {role: target, kind: email}
      rooms: {role: target}
      labels: {role: target, kind: label, optional: true}
      team: {role: target, kind: team}
      private: {role: option}
      place.room: {role: target}
      place.open: {role: option}
      "stops[*].room": {role: target}
      extra: {role: content}
      note: {role: content}
      limit: {role: content}
      anything: {role: target, kind: label, optional: true}
  - name: update_issue
    effect: write
    input_schema:
      required: [number]
      properties:
        number: {type: integer}
        assignee: {type: [string, "null"]}
        milestone: {type: integer, description: Pass null to clear it.}
        cycle: {type: [string, "null"], default: null}
        project: {type: string}
    arguments: {number: {role: target}, assignee: {role: target}, milestone: {role: target}, cycle: {role: target}, project: {role: target}}
  - name: strict_update
    effect: write
    input_schema: {required: [assignee], properties: {assignee: {type: [string, "null"]}}}
    arguments: {assignee: {role: target}}
  - name: purge
    effect: destructive
    input_schema: {properties: {filter: {type: string, minLength: 1}}}
    arguments: {filter: {role: target}}
`

// retypings gives what is sent for a call of create_event, and whether a proxy may pass the original on.
var retypings = []struct {
	given, sent string
	passesOn    bool
}{
	{`{"number":"7"}`, `{"number":7}`, true},
	{`{"number":7.0}`, `{"number":7}`, true},
	{`{"number":" 007.0"}`, `{"number":7}`, false},
	{`{"price":"-12.5"}`, `{"price":-12.5}`, true},
	{`{"fee":12.5}`, `{"fee":"12.5"}`, true},
	{`{"calendar":7}`, `{"calendar":"7"}`, true},
	{`{"calendar":9007199254740993}`, `{"calendar":"9007199254740993"}`, false},
	{`{"dry":"false"}`, `{"dry":false}`, false},
	{`{"dry":"True"}`, `{"dry":true}`, false},
	{`{"dry":0}`, `{"dry":false}`, false},
	{`{"calendar":null,"limit":null}`, `{}`, true},
	{`{"number":"","guests":""}`, `{}`, true},
	{`{"number":"null","guests":"null"}`, `{}`, false},
	{`{"state":null}`, `{}`, false},
	{`{"debug":null}`, `{}`, false},
	{`{"place":null}`, `{}`, false},
	{`{"team":null}`, `{"team":null}`, true},
	{`{"team":"null"}`, `{"team":"null"}`, true},
	{`{"calendar":"null","limit":"5"}`, `{"calendar":"null","limit":5}`, true},
	{`{"start":"2030-01-02T10:00:00"}`, `{"start":"2030-01-02T10:00:00"}`, true},
	{`{"guests":"[\"Ann@acme.com\"]"}`, `{"guests":["ann@acme.com"]}`, false},
	{`{"guests":"ann@acme.com"}`, `{"guests":["ann@acme.com"]}`, false},
	{`{"rooms":"[\"1\", 2]"}`, `{"rooms":[1,2]}`, false},
	{`{"rooms":"3"}`, `{"rooms":[3]}`, false},
	{`{"labels":" [\"a\",\"b\"]"}`, `{"labels":["a","b"]}`, false},
	{`{"labels":"[WIP]"}`, `{"labels":"[WIP]"}`, true},
	{`{"place":"{\"room\":\"4\",\"open\":null}"}`, `{"place":{"room":4}}`, false},
	{`{"stops":{"room":4}}`, `{"stops":[{"room":4}]}`, false},
	{`{"extra":"{\"a\":\"1\"}"}`, `{"extra":{"a":1}}`, true},
	{`{"note":"{\"b\": 1, \"a\": 2}","limit":"5"}`, `{"limit":5,"note":"{\"b\": 1, \"a\": 2}"}`, true},
}

func TestACallIsSentInTheTypesThatWereChecked(t *testing.T) {
	cat := parseCatalog(t, typedTools)
	for _, c := range retypings {
		arguments := parse(t, c.given).(map[string]any)
		got, err := grants.NewCall(cat, "create_event", arguments)
		if err != nil {
			t.Errorf("%s: %v", c.given, err)
			continue
		}
		if string(got.Arguments) != c.sent || (got.Retyped == "") != c.passesOn {
			t.Errorf("%s is sent as %s, with the advice %q", c.given, got.Arguments, got.Retyped)
		}
		if got.Hash != callOf(t, cat, "create_event", c.sent).Hash || canon.Text(arguments) != canon.Text(parse(t, c.given)) {
			t.Errorf("%s is another call than %s, or has been changed in place", c.given, c.sent)
		}
	}
}

func TestAValueWithNoPlainReadingIsMalformed(t *testing.T) {
	cat := parseCatalog(t, typedTools)
	for _, c := range [][3]string{
		{"create_event", `{"number":"7.5"}`, "number: expected integer"},
		{"create_event", `{"number":"seven"}`, "number: expected integer"},
		{"create_event", `{"calendar":1700000000.000100}`, "calendar: expected string"},
		{"create_event", `{"dry":"maybe"}`, "dry: expected boolean"},
		{"create_event", `{"rooms":"1,2"}`, "rooms: expected array"},
		{"create_event", `{"rooms":[]}`, "rooms: minimum 1 items"},
		{"create_event", `{"rooms":"[1e300,1e300]"}`, "rooms: expected array"},
		{"create_event", `{"guests":"['ann@acme.com']"}`, "guests: expected array"},
		{"create_event", `{"place":"{\"room\":1,\"room\":2}"}`, "place: it does not have the shape"},
		{"create_event", `{"place":"{\"room\":1,\"key\":2}"}`, "place.key: the catalog does not declare"},
		{"create_event", `{"debug":true}`, "debug: the catalog does not declare"},
		{"create_event", `{"extra":"{\"a\":` + strings.Repeat("[", 63) + strings.Repeat("]", 63) + `}"}`, "nested deeper"},
		{"update_issue", `{"number":null}`, "number: expected integer"},
		{"purge", `{"filter":""}`, "filter: length must be"},
	} {
		if _, err := grants.NewCall(cat, c[0], parse(t, c[1]).(map[string]any)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestNoReadingOfAValuePassesALimitThatAnotherBreaks(t *testing.T) {
	cat := parseCatalog(t, typedTools)
	ceiling := ceilingOf(t, cat, `deny_values: {label: [secret], team: [board]}`)
	for arguments, want := range map[string]bool{
		`{"team":"web","labels":"[\"bug\"]"}`:                false,
		`{"team":"web","anything":"[draft]"}`:                false,
		`{"team":"web","labels":"[\"s\\u0065cret\"]"}`:       true,
		`{"team":"web","labels":"[\"secret\",\"\\ud800\"]"}`: true,
		`{"team":"web","anything":"[\"secret\"]"}`:           true,
		`{"team":"null"}`: true,
	} {
		if got := forbids(t, ceiling, callOf(t, cat, "create_event", arguments), grants.Environment{}); got != want {
			t.Errorf("%s: got %v", arguments, got)
		}
	}
}

func TestAPermissionJudgesTheReadingThatIsSent(t *testing.T) {
	cat := parseCatalog(t, typedTools)
	for _, c := range []struct {
		tool, bounds, arguments string
		want                    bool
	}{
		{"create_event", `price: {max: 10}`, `{"price":"10"}`, true},
		{"create_event", `price: {max: 10}`, `{"price":"11"}`, false},
		{"create_event", `price: {max: 10}`, `{"price":null}`, false},
		{"create_event", `start: {one_of: ["2030-01-02T10:00:00Z"]}`, `{"start":"2030-01-02T10:00:00"}`, false},
		{"create_event", `labels: {any: true, except: [secret]}`, `{"labels":"[\"secret\"]"}`, false},
		{"create_event", `guests: {one_of: [ann@acme.com]}`, `{"guests":"[\"ann@acme.com\",\"eve@acme.com\"]"}`, false},
		{"create_event", ``, `{"team":null,"calendar":null,"state":null}`, true},
		{"create_event", ``, `{"private":null}`, false},
		{"strict_update", ``, `{"assignee":null}`, true},
		{"update_issue", `number: {one_of: [7]}`, `{"number":"7","cycle":null,"project":null}`, true},
		{"update_issue", `number: {one_of: [7]}`, `{"number":7,"assignee":null}`, false},
		{"update_issue", `number: {one_of: [7]}`, `{"number":7,"milestone":null}`, false},
		{"update_issue", `number: {one_of: [7]}, assignee: {one_of: ["null"]}`, `{"number":7,"assignee":null}`, true},
	} {
		p := planOf(t, cat, `[{tool: `+c.tool+`, arguments: {`+c.bounds+`}}]`)[0]
		if got := p.Allows(callOf(t, cat, c.tool, c.arguments), nil); got != c.want {
			t.Errorf("%s under {%s}: got %v", c.arguments, c.bounds, got)
		}
	}
}

func TestANullThatClearsIsSentOnceItIsApproved(t *testing.T) {
	cat := parseCatalog(t, typedTools)
	c := callOf(t, cat, "update_issue", `{"number":7,"assignee":null,"milestone":null,"project":null}`)
	wider, ok := grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, "")}.Widened(c)
	if string(c.Arguments) != `{"assignee":null,"milestone":null,"number":7}` || c.Retyped == "" {
		t.Errorf("it is sent as %s, with the advice %q", c.Arguments, c.Retyped)
	}
	if !ok || !new(storedPermission(t, wider)).Allows(c, nil) || !strings.Contains(wider.Summary, "null") {
		t.Errorf("%q would not allow it", wider.Summary)
	}
}

func FuzzWhatIsSentNeedsNoSecondReading(f *testing.F) {
	cat := parseCatalog(f, typedTools)
	for _, c := range retypings {
		f.Add(c.given)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, _ := canon.Parse([]byte(text))
		arguments, _ := v.(map[string]any)
		for _, tool := range cat.Tools {
			c, err := grants.NewCall(cat, tool.Name, arguments)
			if err != nil {
				continue
			}
			again := callOf(t, cat, tool.Name, string(c.Arguments))
			if again.Hash != c.Hash || again.Retyped != "" {
				t.Fatalf("%s is sent as %s, which reads as %s", text, c.Arguments, again.Arguments)
			}
		}
	})
}
