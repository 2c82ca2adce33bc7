package model

import "testing"

func TestAPortableSchemaKeepsItsOrderAndPropertiesThatAreNamedLikeKeywords(t *testing.T) {
	const (
		full = `{"$schema":"x","type":"object","properties":{"z":{"type":"array","maxItems":3,"items":{"const":"a"}},` +
			`"maximum":{"oneOf":[{"type":"integer","maximum":9},{"$ref":"#/$defs/s"}]}},"required":["z","maximum"],` +
			`"additionalProperties":false,"$defs":{"s":{"type":"string","pattern":"^a","description":"d"}}}`
		want = `{"type":"object","properties":{"z":{"type":"array","items":{"enum":["a"]}},` +
			`"maximum":{"anyOf":[{"type":"integer"},{"$ref":"#/$defs/s"}]}},"required":["z","maximum"],` +
			`"additionalProperties":false,"$defs":{"s":{"type":"string","description":"d"}}}`
	)
	got := string(portable([]byte(full)))
	if got != want {
		t.Errorf("got %s", got)
	}
}
