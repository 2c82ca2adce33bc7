package importer

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Bounds on the calls that learning makes.
const (
	MaxLearningCalls = 200
	maxCallsOfATool  = 6
	// enoughAnswers is how many results of one tool show its shape.
	enoughAnswers = 2
)

// Caller runs a read, and gives its result as [canon.Parse] does, or nil if the call failed. An error ends learning.
type Caller func(ctx context.Context, tool *catalog.Tool, arguments map[string]any) (any, error)

// Explore calls the catalog's plain reads: first those that need no arguments, then those whose
// arguments earlier results supply. It gives the number of calls. The listing is the server's own.
func (l *Learner) Explore(ctx context.Context, listing *catalog.Listing, call Caller) (calls int, err error) {
	reads := l.plainReads(listing)
	tried := map[*catalog.Tool][]string{}
	answers := map[*catalog.Tool]int{}
	for progressed := true; progressed; {
		progressed = false
		for _, known := range reads {
			if calls == MaxLearningCalls || len(tried[known]) == maxCallsOfATool || answers[known] == enoughAnswers {
				continue
			}
			arguments := l.nextArguments(known, tried[known])
			if arguments == nil {
				continue
			}
			tried[known] = append(tried[known], string(canon.Encode(arguments)))
			result, err := call(ctx, known, arguments)
			if err != nil {
				return calls, err
			}
			calls++
			progressed = true
			l.Add(known, arguments, result)
			if isAnswer(result) {
				answers[known]++
			}
		}
	}
	return calls, nil
}

// plainReads gives the tools that the catalog and a fresh draft both take for reads, with no doubt.
// Left out too are those that have drifted, show secrets, or would send what is learnt to outsiders.
func (l *Learner) plainReads(listing *catalog.Listing) (reads []*catalog.Tool) {
	fresh, err := New(listing, nil)
	if err != nil {
		return nil
	}
	isPlain := map[string]bool{}
	for _, t := range fresh.tools {
		isPlain[t.Name] = t.Effect == catalog.Read && t.effectNote == "" && t.EffectBy == nil && !t.Sensitive
	}
	for _, change := range l.file.Compare(listing) {
		isPlain[change.Tool] = isPlain[change.Tool] && change.Blocks() == ""
	}
	for _, known := range l.file.Tools {
		t := l.tools[known]
		sendsOut := known.ReachesOthers(catalog.Read) && t.find(func(a *argument) bool { return a.Required }) != nil
		if isPlain[known.UpstreamName] && known.Effect == catalog.Read && known.EffectBy == nil && !known.Sensitive && !sendsOut &&
			!t.returnsWhatOthersWrote() {
			reads = append(reads, known)
		}
	}
	return reads
}

// nextArguments gives arguments for a call that has not been tried, or nil. Only what a call requires is given.
func (l *Learner) nextArguments(known *catalog.Tool, tried []string) map[string]any {
	var needed []*argument
	for _, a := range l.tools[known].args {
		if a.Required {
			needed = append(needed, a)
		}
	}
	// The innermost target is chosen first, since it decides those that it lies within.
	slices.SortStableFunc(needed, func(a, b *argument) int { return cmp.Compare(len(b.Within), len(a.Within)) })
	contexts := []map[*catalog.Kind]string{nil}
	for _, a := range needed {
		if a.Role == catalog.Target && a.Kind != nil {
			contexts = append(contexts, l.contextsOf(a.Kind)...)
		}
	}
	for _, values := range append(contexts, l.called...) {
		arguments := argumentsFrom(needed, values)
		if arguments != nil && known.Validate(arguments) == nil && !slices.Contains(tried, string(canon.Encode(arguments))) {
			return arguments
		}
	}
	return nil
}

// contextsOf gives the values that have been seen of a kind, each with those that go with it. It takes
// the fields in turn, so that a wrong guess at the field does not use up a tool's calls.
func (l *Learner) contextsOf(k *catalog.Kind) (contexts []map[*catalog.Kind]string) {
	sightings := l.likeliest(k)
	for i := range maxCallsOfATool {
		for _, s := range sightings {
			if i < len(s.values) {
				contexts = append(contexts, l.context(s, s.values[i]))
			}
		}
	}
	return contexts
}

// likeliest gives a kind's sightings by rank. Once a call has taken a value of some of them, it gives only those.
func (l *Learner) likeliest(k *catalog.Kind) []*sighting {
	all := slices.DeleteFunc(slices.Clone(l.sightings), func(s *sighting) bool { return s.kind != k })
	slices.Reverse(all) // A live result is later than a recorded one, whose things may be gone.
	slices.SortStableFunc(all, func(a, b *sighting) int { return cmp.Compare(a.rank, b.rank) })
	if at := slices.IndexFunc(all, func(s *sighting) bool { return l.takerOf(s) != nil }); at >= 0 {
		rank := all[at].rank
		return slices.DeleteFunc(all, func(s *sighting) bool { return s.rank != rank })
	}
	return all
}

// argumentsFrom fills each argument from the values of its kind, its default or its first choice. It gives nil if one has none.
func argumentsFrom(needed []*argument, values map[*catalog.Kind]string) map[string]any {
	arguments := map[string]any{}
	for _, a := range needed {
		var value any
		switch text := values[a.Kind]; {
		case a.Path != a.root() || a.Role == catalog.Forbidden:
			return nil
		case a.Role == catalog.Target && a.Kind != nil && text != "":
			value = text
			if number, err := canon.ParseNumber(text); a.numeric() && err == nil {
				value = number
			}
		case a.Default != nil:
			arguments[a.Path] = a.Default
			continue
		case len(a.Enum) > 0 && a.hasType("string"):
			value = a.Enum[0].Text
		default:
			return nil
		}
		if a.List {
			value = []any{value}
		}
		arguments[a.Path] = value
	}
	return arguments
}
