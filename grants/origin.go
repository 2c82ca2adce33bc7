package grants

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/display"
)

const (
	// maxSighted bounds the hashes kept of one result, and maxSightedFields their groups.
	maxSighted       = 4000
	maxSightedFields = 200
	// maxPhrase is the longest text that is also kept whole, as a name with spaces would be.
	maxPhrase = 80
	// maxTraced bounds the values of one call that are traced.
	maxTraced = 20
	hashBytes = 8
)

// Sightings is all that is kept of a result to say later where a target came
// from: hashes of the words that could be one, by the field that they stood in.
type Sightings struct {
	Tool   string            `json:"tool"`
	Fields map[string][]byte `json:"fields"`
}

// Sight notes the possible targets in a result, as [canon.Parse] gives it.
func Sight(taskID, tool string, result any) Sightings {
	s, seen := Sightings{tool, map[string][]byte{}}, map[string]bool{}
	// Addresses come first, so that a long page's other words cannot crowd them out.
	for _, find := range []func(string) iter.Seq[string]{addressesIn, possibleTargets} {
		eachText("", result, func(field, text string) {
			if len(seen) >= maxSighted {
				return
			}
			if len(s.Fields) >= maxSightedFields && s.Fields[field] == nil {
				field = ""
			}
			for word := range find(text) {
				if len(seen) >= maxSighted {
					return
				}
				if key := traceKey(word); !seen[key] {
					seen[key], s.Fields[field] = true, append(s.Fields[field], traceHash(taskID, key)...)
				}
			}
		})
	}
	return s
}

// eachText visits the texts and numbers of a value, and any key that may be an address, with the field that holds each.
func eachText(field string, v any, visit func(field, text string)) {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if strings.ContainsAny(key, "@/") {
				visit(field, key)
			}
			eachText(display.Clip(key, 40), v[key], visit)
		}
	case []any:
		for _, item := range v {
			eachText(field, item, visit)
		}
	case string, canon.Number:
		visit(field, canon.Text(v))
	}
}

// traceKey is equal for the usual spellings of one target.
func traceKey(text string) string {
	text = strings.Trim(strings.Map(lowerAlike, text), " .:!?/#@$€£")
	if n, err := canon.ParseNumber(text); err == nil {
		return string(n)
	}
	return strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://")
}

// lowerAlike lowers a letter, unless that would let it pass for an ASCII one, as the Kelvin sign would for k.
func lowerAlike(r rune) rune {
	if lower := unicode.ToLower(r); lower > unicode.MaxASCII || r <= unicode.MaxASCII {
		return lower
	}
	return r
}

func traceHash(taskID, key string) []byte {
	h := fnv.New64a()
	h.Write([]byte(taskID + key))
	return binary.BigEndian.AppendUint64(nil, h.Sum64())
}

// Source is where a value was first seen.
type Source string

// The sources.
const (
	InPrompt Source = "prompt"
	InResult Source = "result"
	Unseen   Source = "unknown"
)

// Origin says where one of a call's targets came from.
type Origin struct {
	Argument string `json:"argument"`
	Value    string `json:"value"`
	Source   Source `json:"source"`
	// Tool and Field name the place in a result. The field's name is the server's text.
	Tool  string `json:"tool,omitempty"`
	Field string `json:"field,omitempty"`
	// Summary says it in words for the task's user.
	Summary string `json:"summary"`

	noun string
	hash []byte
}

// Trace finds the origins of a call's targets and amounts.
type Trace []Origin

// NewTrace looks for each in the user's messages, under any name that it is known by.
func NewTrace(taskID string, call *Call, messages []string, known Context) (trace Trace) {
	asked := readRequest(messages)
	for _, a := range call.Tool.Args {
		for _, v := range call.held[a].values {
			if a.Role != catalog.Target && a.Role != catalog.Amount || len(trace) == maxTraced {
				break
			}
			o := Origin{Argument: a.Path, Value: v.Text, Source: Unseen, noun: noun(a), hash: traceHash(taskID, traceKey(v.Text))}
			o.Summary = "This " + o.noun + " is not in your request, and Remit could not trace it to any result."
			if asked.has(v.Text) || slices.ContainsFunc(known.NamesOf(a.Kind, v.Text), asked.has) {
				o.Source, o.Summary = InPrompt, "This "+o.noun+" is in your request."
			} else if whole := asked.wholeOf(call, a, v.Text); whole != "" {
				o.Source, o.Summary = InPrompt, "This "+o.noun+" is in your request, as part of "+shown(whole)+"."
			}
			trace = append(trace, o)
		}
	}
	return trace
}

func noun(a *catalog.Argument) string {
	switch {
	case a.Role == catalog.Amount:
		return "amount"
	case a.Format() == canon.Email:
		return "address"
	case a.Format() == canon.URL:
		return "link"
	case a.Kind == nil:
		return "value"
	default:
		return english.Label(a.KindName)
	}
}

// See looks in one result, and reports whether any origin is still unknown.
// Results must come oldest first.
func (t Trace) See(s Sightings) (more bool) {
	for i := range t {
		o := &t[i]
		for field, hashes := range s.Fields {
			for hash := range slices.Chunk(hashes, hashBytes) {
				if o.Source == Unseen && bytes.Equal(hash, o.hash) {
					o.Source, o.Tool, o.Field = InResult, s.Tool, field
					o.Summary = fmt.Sprintf("This %s is not in your request. It first appeared in %s that %s returned.", o.noun, place(field), s.Tool)
				}
			}
		}
		more = more || o.Source == Unseen
	}
	return more
}

// place quotes a field's name unless it is one word, since a stranger may have chosen it.
func place(field string) string {
	if field == "" {
		return "the text"
	}
	return "the " + quote(field)
}
