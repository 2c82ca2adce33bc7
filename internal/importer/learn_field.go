package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

var (
	// outsideWords name, beside [strangerWords], a part of a record that someone outside can choose.
	outsideWords = lexical.SetOf(`head fork source external client original poster actor field attribute payload body content meta extra`)
	// structures are named by those who may change a store's layout.
	structures = lexical.SetOf(`table collection database schema index bucket sheet deck list calendar organization owner user queue
		namespace notebook folder section category`)
	// outsideLists may hold anybody's things, whose names their makers chose.
	outsideLists = lexical.SetOf(`search find starred public trending fork notification follower following stargazer shared`)

	plainID = regexp.MustCompile(`^[\w.:=+/@-]{1,200}$`)
	// distinctID is a value that no other field would hold by chance.
	distinctID = regexp.MustCompile(`^(\D*\d){2}`)
)

const minDistinctLength = 8

// sighting is a field of one result that may hold values of a kind.
type sighting struct {
	tool *catalog.Tool
	kind *catalog.Kind
	// record is the object that has the field, and entry the listed one that holds it, which may be itself.
	record, entry record
	records       []record
	// field is "" for a list of bare values.
	field string
	// thing is what the record is, when the field is its own id or name. It is "" for a reference to another thing.
	thing string
	// rank is lower for a field that the kind's arguments are more likely to take. At zero its name says so.
	rank   int
	values []placed
	// given holds the targets of the call, by kind.
	given map[*catalog.Kind]string
	// siblings holds all the sightings in the same result.
	siblings []*sighting
	result   any
}

// placed is a value with the entry that it was found in.
type placed struct {
	text  string
	entry any
}

func (s *sighting) path() string { return strings.TrimSuffix(s.record.path+"."+s.field, ".") }

// relativePath is the field's path from its entry.
func (s *sighting) relativePath() string { return "$" + strings.TrimPrefix(s.path(), s.entry.path) }

// unranked is the rank of a field that only an equal value can join to a kind.
const unranked = 100

// sight finds the fields of one reading of a result that the service could vouch for.
func (l *Learner) sight(known *catalog.Tool, reading any, given map[*catalog.Kind]string) (found []*sighting) {
	t := l.tools[known]
	t.listed.OutputSchema = canon.Encode(l.schemaOf([]any{reading}, 0))
	records := t.records()
	for _, r := range records {
		if !t.vouchesFor(r, records) {
			continue
		}
		entry := entryOf(r, records)
		for _, field := range append(r.schema.Properties(), "") {
			for _, s := range l.readingsOf(t, r, field) {
				s.tool, s.record, s.entry, s.records, s.field, s.given = known, r, entry, records, field, given
				if s.values = s.valuesIn(reading); s.values != nil {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

// vouchesFor reports whether a record is the tool's subject, or a thing of the service's that the subject refers to.
func (t *tool) vouchesFor(r record, records []record) bool {
	if r.isSubject {
		return true
	}
	subject := ""
	for _, outer := range records {
		if outer.isSubject && strings.HasPrefix(r.path, outer.path) && len(outer.path) > len(subject) {
			subject = outer.path
		}
	}
	steps := strings.TrimPrefix(r.path, subject)
	words := singulars(lexical.NameWords(steps))
	// The plain user of an issue or a comment is its author, who may be anybody.
	isAuthor := slices.Contains(words, "user")
	return !r.untrusted && !isAuthor && strings.Count(steps, ".") == 1 && !outsideWords.HasAny(words) && !qualifiers.HasAny(words)
}

// entryOf gives the record that a yield reads `by` and `within` from: the innermost one in a list, or else the whole result.
func entryOf(r record, records []record) record {
	at := strings.LastIndex(r.path, "[*]")
	for _, outer := range records {
		if at >= 0 && outer.path == r.path[:at+len("[*]")] {
			return outer
		}
	}
	return records[0]
}

// readingsOf gives the kinds that a field could hold, going by its name.
func (l *Learner) readingsOf(t *tool, r record, field string) (readings []*sighting) {
	words := lexical.NameWords(field)
	name := strings.Join(words, "_")
	thing := l.thingOf(r.kind)
	isEnvelope := r.path == "$" && (t.verb == "list" || searchVerbs[t.verb])
	if field == "" && (r.schema.Properties() != nil || !strings.HasSuffix(r.path, "[*]")) {
		return nil
	}
	if name == "email" {
		if k := l.emailKind(); k != nil && (memberWords[thing] || thing == "user") && t.trustsNames(r) {
			return []*sighting{{kind: k, thing: thing}}
		}
		return nil
	}
	stem, ending := splitEnding(words)
	other := spelled(kindNamed(stem))
	switch isOwn := len(stem) == 0 || other == thing && ending != "" && len(stem) == len(lexical.Words(other)); {
	case isEnvelope:
		return nil
	case isNameLike(name) || name == "index" || name == "sha":
		readings = l.ownReadings(t, r, thing, name)
	case isOwn:
		readings = l.ownReadings(t, r, thing, ending)
	case isStrangers(words):
		return nil
	case ending != "" && !isNameLike(ending) || t.trustsNamesOf(r, other):
		if rank := l.rank(l.kinds[other], cmp.Or(ending, "name")); rank >= 0 {
			readings = []*sighting{{kind: l.kinds[other], rank: rank}}
		}
	}
	if readings == nil && idWords[lastOf(words)] && !isNameLike(ending) {
		return []*sighting{{rank: unranked}}
	}
	return readings
}

// ownReadings gives the kinds that a record's own id or name could be of.
func (l *Learner) ownReadings(t *tool, r record, thing, field string) (readings []*sighting) {
	if isNameLike(field) && !t.trustsNamesOf(r, thing) {
		return nil
	}
	for _, k := range []*catalog.Kind{l.kinds[thing], l.kinds[thing+"_name"]} {
		if rank := l.rank(k, field); rank >= 0 {
			readings = append(readings, &sighting{kind: k, thing: thing, rank: rank})
		}
	}
	return readings
}

// nameFields hold what a thing is called. The empty one stands for a bare value in a list.
var nameFields = []string{"name", "login", "username", "handle", "slug", "full_name", ""}

func isNameLike(field string) bool { return slices.Contains(nameFields, field) }

func isStrangers(words []string) bool {
	words = singulars(words)
	return strangerWords.HasAny(words) || outsideWords.HasAny(words) || slices.Contains(words, "user")
}

func (l *Learner) emailKind() *catalog.Kind {
	if k := l.kinds[string(canon.Email)]; k != nil && k.Format == canon.Email {
		return k
	}
	return nil
}

// trustsNames reports whether a record is of those that the user's own people made.
func (t *tool) trustsNames(r record) bool {
	return !r.untrusted && !outsideLists.HasAny(singulars(t.words))
}

// trustsNamesOf reports whether no stranger can have chosen the name of a thing in a record.
func (t *tool) trustsNamesOf(r record, thing string) bool {
	return t.trustsNames(r) && (namedByMembers[thing] || structures[thing])
}

// fieldsTaken gives the fields that an argument may take, the likeliest first.
func (a *argument) fieldsTaken() []string {
	_, ending := splitEnding(a.words)
	switch {
	case ending == "number" || ending == "iid":
		return []string{ending, "number", "iid", "index"}
	case ending == "name":
		return nameFields
	case ending != "":
		return []string{ending, "id", "uuid", "gid", "identifier", "key"}
	case a.lastWord() == "sha":
		return []string{"sha", "id"}
	case a.numeric() && a.Within != nil && a.lastWord() == "index":
		return []string{"number", "index", "id"}
	case a.numeric():
		return []string{"id", "number"}
	default:
		return slices.Concat(nameFields, []string{"id", "key", "uuid"})
	}
}

// rank places a field among those that most of a kind's arguments may take. It is -1 for none of them.
func (l *Learner) rank(k *catalog.Kind, field string) int {
	if k == nil || k.Format != canon.Exact {
		return -1
	}
	votes := map[string]int{}
	var likeliest []string
	for _, a := range l.takers[k] {
		fields := a.fieldsTaken()
		votes[fields[0]]++
		if likeliest == nil || votes[fields[0]] > votes[likeliest[0]] {
			likeliest = fields
		}
	}
	return slices.Index(likeliest, field)
}

// valuesIn gives the field's values. It gives none if any of them is free text.
func (s *sighting) valuesIn(reading any) (values []placed) {
	entries := jsonpath.MustParse(s.entry.path).Select(reading)
	field := jsonpath.MustParse(s.relativePath())
	isName := s.kind != nil && (isNameLike(strings.Join(lexical.NameWords(s.field), "_")) || !idWords[lastOf(lexical.NameWords(s.field))])
	for _, entry := range entries[:min(len(entries), maxRecords)] {
		for _, node := range field.Select(entry) {
			for _, text := range scalarsOf(node) {
				if !plainID.MatchString(text) && (!isName || !isShortName(text)) {
					return nil
				}
				values = append(values, placed{text, entry})
			}
		}
	}
	return values
}

func isShortName(text string) bool {
	return len(text) <= 100 && len(strings.Fields(text)) <= 6 && !strings.ContainsAny(text, "\r\n{}")
}
