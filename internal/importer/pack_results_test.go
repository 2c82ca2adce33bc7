package importer_test

import (
	"encoding/json/jsontext"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

var realRecording = flag.String("recording", "", "a file of a real server's tools and results, as test/interop writes it")

// recording is a server's tools and some of its results. Its file is named after the pack's.
type recording struct {
	// Arguments gives each tool's arguments in short, where Tools holds no whole listing.
	Arguments map[string]string         `json:"arguments"`
	Tools     jsontext.Value            `json:"tools"`
	Results   map[string]jsontext.Value `json:"results"`

	pack string
}

func recordingAt(t *testing.T, path string) recording {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	var r recording
	must(t, read(t, path, string(text)).Decode(&r))
	r.pack, _, _ = strings.Cut(filepath.Base(path), ".")
	return r
}

func (r recording) listing(t *testing.T) *catalog.Listing {
	t.Helper()
	if r.Tools != nil {
		l := &catalog.Listing{}
		must(t, l.Add(r.Tools))
		return l
	}
	var tools []string
	for name, arguments := range r.Arguments {
		var properties []string
		for argument := range strings.FieldsSeq(arguments) {
			properties = append(properties, argument+": {}")
		}
		tools = append(tools, listed(name, strings.Join(properties, ", ")))
	}
	return listingOf(t, tools...)
}

// faultsIn names each yield, field under by and lookup that finds nothing in a tool's result.
func (r recording) faultsIn(t *testing.T, c loaded) (faults []string) {
	t.Helper()
	resultOf := func(tool string) any {
		result, _ := canon.Parse(r.Results[tool])
		return result
	}
	for name := range r.Results {
		tool := c.Tool(name)
		for _, yields := range tool.Yields {
			// Some packs serve two servers, with a path for one and a pattern for the other.
			inText := slices.ContainsFunc(yields, func(y *catalog.Yield) bool { return y.Pattern != nil && yieldFaults(y, resultOf(tool.Name)) == nil })
			for _, y := range yields {
				if missing := yieldFaults(y, resultOf(tool.Name)); missing != nil && !inText {
					faults = append(faults, fmt.Sprintf("%s lacks %v in %.600s", tool.Name, missing, r.Results[tool.Name]))
				}
			}
		}
	}
	for name, kind := range c.Files[0].Kinds {
		if kind.Lookup != nil && !findsEachName(kind.Lookup, resultOf(kind.Lookup.Tool)) {
			faults = append(faults, fmt.Sprintf("the lookup of a %s lacks a field in %.600s", name, r.Results[kind.Lookup.Tool]))
		}
	}
	return faults
}

// yieldFaults gives the yield's paths that select nothing.
func yieldFaults(y *catalog.Yield, result any) []string {
	for reading := range canon.Readings(result) {
		found := y.Path.Path.Select(reading)
		if y.Pattern != nil && len(found) > 0 && slices.ContainsFunc(strings.Split(canon.Text(found[0]), "\n"), y.Pattern.MatchString) {
			return nil
		}
		if y.Pattern == nil && len(found) > 0 && found[0] != nil {
			return absentFields(y, reading)
		}
	}
	return []string{y.Field()}
}

// absentFields looks for the fields under by in the innermost list's record.
func absentFields(y *catalog.Yield, result any) (absent []string) {
	for _, field := range y.By {
		var inRecord catalog.Path
		records := y.Field()[:strings.LastIndex(y.Field(), "]")+1]
		if inRecord.UnmarshalText([]byte(records+field.Text[1:])) != nil || len(inRecord.Path.Select(result)) == 0 {
			absent = append(absent, "by "+field.Text)
		}
	}
	return absent
}

func findsEachName(l *catalog.Lookup, result any) bool {
	for reading := range canon.Readings(result) {
		lacks := func(name catalog.Path) bool {
			one := *l
			one.Name = canon.List[catalog.Path]{name}
			entries, _ := one.Read(one.First(""), reading)
			return len(entries) == 0
		}
		if l.Check(reading) == nil && !slices.ContainsFunc(l.Name, lacks) {
			return true
		}
	}
	return false
}

// The files in testdata are in the shapes that are published for servers which cannot be run here.
func TestPacksFitTheResultsOfTheirServers(t *testing.T) {
	paths, err := filepath.Glob("testdata/results/*.yaml")
	must(t, err)
	if *realRecording != "" {
		paths = []string{*realRecording}
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			r := recordingAt(t, path)
			c := drafted(t, r.listing(t), r.pack)
			want(t, "a line is marked for review", strings.Contains(c.text, "# "+importer.Mark), false)
			for _, fault := range r.faultsIn(t, c) {
				t.Error(fault)
			}
			if r.Tools == nil {
				wantEveryYieldingTool(t, r)
			}
		})
	}
}

// wantEveryYieldingTool keeps a new yield from going unchecked.
func wantEveryYieldingTool(t *testing.T, r recording) {
	t.Helper()
	pack, err := importer.OpenPack(r.pack)
	must(t, err)
	for _, tools := range pack.Tools {
		for name, tool := range tools {
			if tool.Yields != nil && r.Results[name] == nil {
				t.Errorf("%s yields, and has no result here", name)
			}
		}
	}
}

func TestAResultThatLacksAFieldIsFoundOut(t *testing.T) {
	r := recordingAt(t, "testdata/results/gmail.yaml")
	c := drafted(t, r.listing(t), r.pack)
	r.Results["create_draft"] = jsontext.Value(`{"draftId": "r1"}`)
	r.Results["list_labels"] = jsontext.Value(`{"labels": [{"labelId": "Label_1", "title": "Receipts"}]}`)
	wantText(t, strings.Join(r.faultsIn(t, c), "\n"), "create_draft lacks [$.id]", "list_labels lacks [by $.name]", "the lookup of a label lacks")
}
