package catalog_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/remit/remit/grants/catalog"
)

// slips gives schemas as servers write them, each with arguments that fit and arguments that do not, if any.
var slips = map[string]struct{ schema, fits, misfits string }{
	"a boolean exclusiveMinimum": {`{"properties":{"n":{"minimum":0,"exclusiveMinimum":true}}}`, `{"n":1}`, `{"n":0}`},
	"a false exclusiveMaximum":   {`{"properties":{"n":{"maximum":5,"exclusiveMaximum":false}}}`, `{"n":5}`, `{"n":6}`},
	"draft 4": {`{"$schema":"http://json-schema.org/draft-04/schema#","required":[],"properties":{"n":{"maximum":5,"exclusiveMaximum":true}}}`,
		`{"n":4}`, `{"n":5}`},
	"a later keyword in draft 4": {`{"$schema":"http://json-schema.org/draft-04/schema#","properties":{"n":{"exclusiveMinimum":0}}}`, `{"n":1}`, `{"n":0}`},
	"an unknown draft":           {`{"$schema":"https://acme.example/dialect","properties":{"n":{"type":"integer"}}}`, `{"n":1}`, `{"n":"a"}`},
	"a list for no schema":       {`[]`, `{}`, ``},
	"a list for no properties":   {`{"type":"object","properties":[],"required":null}`, `{}`, ``},
	"a list for any value":       {`{"properties":{"n":[]},"additionalProperties":[]}`, `{"n":1,"m":2}`, ``},
	"required on the property":   {`{"properties":{"n":{"required":true},"m":{"required":false}}}`, `{"n":1}`, `{"m":1}`},
	"required twice":             {`{"required":["n","n"],"properties":{"n":{"required":true}}}`, `{"n":1}`, `{}`},
	"nullable":                   {`{"properties":{"n":{"type":"string","enum":["a"],"nullable":true}}}`, `{"n":null}`, `{"n":"b"}`},
	"a language's types":         {`{"type":"OBJECT","properties":{"n":{"type":["int","integer",null]},"m":{"type":"any"},"s":"str"}}`, `{"n":null,"m":[]}`, `{"s":1}`},
	"keywords with no value":     {`{"properties":{"n":{"description":null,"enum":[],"items":null,"examples":"a","maxLength":"2"}}}`, `{"n":"ab"}`, `{"n":"abc"}`},
	"properties named as keywords": {`{"properties":{"type":{"type":"string"},"required":{"type":"boolean"},"title":{"type":"integer"}}}`,
		`{"type":"a","required":true}`, `{"title":"a"}`},
	"a time with no offset": {`{"properties":{"n":{"type":"string","format":"date-time"}}}`, `{"n":"2030-01-02T10:00"}`, `{"n":1}`},
	"a date or a time":      {`{"properties":{"n":{"oneOf":[{"type":"string","format":"date"},{"type":"string","format":"date-time"}]}}}`, `{"n":"2030-01-02"}`, `{"n":1}`},
	"a tuple of draft 7": {`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"n":{"items":[{"type":"integer"},{"$ref":"#/properties/n/items/0"}]}}}`,
		`{"n":[1,2]}`, `{"n":[1,"a"]}`},
	"definitions":                {`{"definitions":{"a b":{"type":"integer"}},"properties":{"n":{"$ref":"#/definitions/a%20b"}}}`, `{"n":1}`, `{"n":"a"}`},
	"an inner model's $defs":     {`{"properties":{"n":{"$defs":{"a":{"type":"integer"}},"items":{"$ref":"#/$defs/a"}}}}`, `{"n":[1]}`, `{"n":["a"]}`},
	"a reference to nowhere":     {`{"properties":{"n":{"$ref":"#/components/schemas/a"}}}`, `{"n":1}`, ``},
	"ids that repeat or point":   {`{"properties":{"n":{"$id":"a"},"m":{"$id":"a"},"s":{"$id":"#/properties/s","type":"string"}}}`, `{"n":1}`, `{"s":1}`},
	"a look-ahead":               {`{"properties":{"n":{"pattern":"^(?!\\.)[\\w\\-.]+$"}}}`, `{"n":"a.b"}`, `{"n":".a"}`},
	"Python's end of a text":     {`{"properties":{"n":{"pattern":"\\A[a-z]+\\Z"}}}`, `{"n":"ab"}`, `{"n":"a1"}`},
	"a pattern that nobody runs": {`{"properties":{"n":{"type":"string","pattern":"^\\p{javaLowerCase}++$"}}}`, `{"n":"ab"}`, `{"n":1}`},
}

func TestASchemaIsReadAsItsServerMeantIt(t *testing.T) {
	for name, c := range slips {
		t.Run(name, func(t *testing.T) {
			must(t, listing(t, `[{"name":"a","annotations":[],"inputSchema":`+c.schema+`}]`).Tools[0].Fault)
			schema, err := catalog.CompileSchema([]byte(c.schema))
			must(t, err)
			must(t, schema.Validate(object(t, c.fits)))
			if c.misfits != "" && schema.Validate(object(t, c.misfits)) == nil {
				t.Errorf("%s fits", c.misfits)
			}
		})
	}
}

func TestHostsAreOfferedASchemaThatAStrictValidatorReads(t *testing.T) {
	for name, c := range slips {
		offered := (&catalog.Tool{InputSchema: []byte(c.schema)}).OfferedSchema()
		if strings.Contains(c.schema, `"pattern"`) {
			continue // A pattern is offered as it was written, and Go's engine is not a host's.
		}
		if _, err := jsonschema.CompileString("offered.json", string(offered)); err != nil {
			t.Errorf("%s is offered as %s: %v", name, offered, err)
		}
	}
}

func TestARuleThatCannotBeReadIsLeftOnlyToAServerThatWroteIt(t *testing.T) {
	for rule, want := range map[string]string{`{pattern: "(a"}`: "not a valid pattern", `{$ref: "#/$defs/a"}`: "is not found"} {
		entry := `tools: [{name: a, effect: read, input_schema: {properties: {n: ` + rule + `}}`
		_, err := parse(entry + `}]`)
		wantError(t, err, want)
		_, err = parse(entry + `, pin: "sha256:0"}]`)
		must(t, err)
	}
}

func FuzzASchemaThatCompilesIsStillOfferedAsOne(f *testing.F) {
	for _, c := range slips {
		f.Add(c.schema)
	}
	f.Fuzz(func(t *testing.T, text string) {
		listed := catalog.Listed{InputSchema: []byte(text)}
		pin := listed.Pin()
		if _, err := catalog.CompileSchema([]byte(text)); err != nil {
			return
		}
		offered := (&catalog.Tool{InputSchema: []byte(text)}).OfferedSchema()
		if offered.Kind() != '{' || !offered.IsValid() || listed.Pin() != pin {
			t.Fatalf("%s is offered as %s", text, offered)
		}
	})
}
