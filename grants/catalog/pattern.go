package catalog

import (
	"fmt"
	"regexp"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

// JSON Schema patterns are ECMA-262, and the validator knows only RE2. One that
// RE2 refuses, such as a look-ahead, moves to this keyword of our own.
const ecmaKeyword = "x-remit-ecma-pattern"

// backtrackLimit bounds one match, since the value is the agent's to choose.
const backtrackLimit = 250 * time.Millisecond

func isRE2(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil
}

// divertPatterns drops a pattern that neither engine reads, such as one in Python's or Java's syntax. Its error names that.
func divertPatterns(schema map[string]any) (dropped error) {
	if pattern, isText := schema["pattern"].(string); isText && !isRE2(pattern) {
		delete(schema, "pattern")
		if _, dropped = compileECMA(pattern); dropped == nil {
			schema[ecmaKeyword] = pattern
		}
	}
	// Which keys a call may have is for the roles to say, so a rule on keys that
	// cannot be compiled is left to the server.
	byPattern, _ := schema["patternProperties"].(map[string]any)
	for pattern := range byPattern {
		if !isRE2(pattern) {
			delete(byPattern, pattern)
			delete(schema, "additionalProperties")
		}
	}
	return dropped
}

// foreignEscape matches the anchors of other languages, which ECMA-262 would take for letters.
var foreignEscape = regexp.MustCompile(`(^|[^\\])\\[AZz]`)

func compileECMA(pattern string) (*regexp2.Regexp, error) {
	var options regexp2.RegexOptions = regexp2.ECMAScript | regexp2.Unicode
	if foreignEscape.MatchString(pattern) {
		options = regexp2.None
	}
	compiled, err := regexp2.Compile(pattern, options)
	if err != nil {
		return nil, fmt.Errorf("%.80q is not a valid pattern", pattern)
	}
	compiled.MatchTimeout = backtrackLimit
	return compiled, nil
}

type ecmaCompiler struct{}

// Compile implements jsonschema.ExtCompiler.
func (ecmaCompiler) Compile(_ jsonschema.CompilerContext, schema map[string]any) (jsonschema.ExtSchema, error) {
	pattern, isText := schema[ecmaKeyword].(string)
	if !isText {
		return nil, nil
	}
	compiled, err := compileECMA(pattern)
	return ecmaPattern{compiled}, err
}

type ecmaPattern struct{ compiled *regexp2.Regexp }

// Validate implements jsonschema.ExtSchema.
func (p ecmaPattern) Validate(ctx jsonschema.ValidationContext, v any) error {
	text, isText := v.(string)
	if !isText {
		return nil
	}
	matched, err := p.compiled.MatchString(text)
	if err != nil {
		// The validator recovers this, and so does not go on to the next slow value.
		panic(jsonschema.InfiniteLoopError(fmt.Sprintf("the pattern %.80q, which takes too long on this value", p.compiled)))
	}
	if !matched {
		return ctx.Error("pattern", "does not match pattern %q", p.compiled)
	}
	return nil
}
