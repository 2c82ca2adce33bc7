package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/eval"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/importer"
	"github.com/remit/remit/internal/upstream"
)

// maxLearningTime bounds the calls to one server.
const maxLearningTime = 3 * time.Minute

type catalogLearn struct {
	Files  []string `arg:"" optional:"" name:"catalog" help:"The catalogs (default: those of the config)."`
	Tasks  []string `placeholder:"FILE" sep:"none" help:"Learn from these recorded tasks too. Repeatable."`
	Live   bool     `default:"true" negatable:"" help:"Call the catalog's plain reads on its server."`
	User   string   `help:"Whose credentials to use where the upstream has them for each user."`
	Accept bool     `help:"Write the proposals into the catalog, marked for review."`

	accounts *storedAccounts
}

// learningReport is what was learnt for one catalog.
type learningReport struct {
	Catalog   string              `json:"catalog"`
	Calls     int                 `json:"calls"`
	Failed    int                 `json:"failed"`
	Recorded  int                 `json:"recorded"`
	Proposals []importer.Proposal `json:"proposals"`
	// Shapeless names the tools that answered in prose.
	Shapeless []string `json:"shapeless"`
	Accepted  bool     `json:"accepted"`
	Error     string   `json:"error,omitempty"`

	diff string
}

func (c catalogLearn) Run(ctx context.Context, g *globals) error {
	if !c.Live && c.Tasks == nil {
		return errors.New("--no-live leaves nothing to learn from; give --tasks FILE")
	}
	cat, err := catalogCheck{Files: c.Files}.load(ctx, g)
	if err != nil {
		return err
	}
	c.accounts = accountsOf(func() (*config.Config, error) { return config.Load(g.Config) })
	defer c.accounts.close()
	var suites []*eval.Suite
	for _, path := range c.Tasks {
		suite, err := eval.Load(inputPath(path), cat)
		if err != nil {
			return err
		}
		suites = append(suites, suite)
	}
	var status error
	for _, f := range cat.Files {
		report := learningReport{Catalog: f.Name}
		if err := c.learn(ctx, cat, f, suites, &report); err != nil {
			report.Error, status = err.Error(), exitStatus(1)
		}
		if err := show(g, report, ctx.Err(), learningReport.String); err != nil {
			return err
		}
	}
	return status
}

func (c catalogLearn) learn(ctx context.Context, cat *catalog.Catalog, f *catalog.File, suites []*eval.Suite, report *learningReport) error {
	learner := importer.NewLearner(f)
	for _, suite := range suites {
		for call := range suite.Recorded() {
			if tool := cat.Tool(call.Tool); tool != nil && tool.File == f {
				learner.Add(tool, call.Arguments, call.Result)
				report.Recorded++
			}
		}
	}
	if c.Live && f.Upstream != nil {
		if err := c.explore(ctx, cat, f, learner, report); err != nil {
			return err
		}
	}
	report.Proposals, report.Shapeless = learner.Proposals(), learner.Shapeless()
	if len(report.Proposals) == 0 {
		return nil
	}
	propose := func(source []byte) ([]byte, error) {
		// Both sides are written afresh, so that the diff shows no mere change of layout.
		before, err := importer.Propose(f, source, nil)
		if err != nil {
			return nil, err
		}
		after, err := importer.Propose(f, source, report.Proposals)
		report.diff = string(diff.Diff(f.Name, before, f.Name, after))
		return after, err
	}
	err := editCatalog(f, c.Accept, propose)
	report.Accepted = c.Accept && err == nil
	return err
}

// explore calls the reads of a catalog's server, in a folder that it then deletes.
func (c catalogLearn) explore(ctx context.Context, cat *catalog.Catalog, f *catalog.File, learner *importer.Learner, report *learningReport) error {
	if f.Upstream.SignsIn() {
		c.User = cmp.Or(c.User, c.accounts.usualUser())
	}
	listing, err := listingSource{User: c.User}.listCatalog(ctx, f, c.accounts)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "remit-learn-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	pool := upstream.New(cat, folder, slog.New(slog.DiscardHandler))
	defer pool.Close()
	pool.UseAccounts(c.accounts)
	bounded, cancel := context.WithTimeout(ctx, maxLearningTime)
	defer cancel()
	report.Calls, err = learner.Explore(bounded, listing, func(ctx context.Context, tool *catalog.Tool, arguments map[string]any) (any, error) {
		result, err := pool.Call(ctx, c.User, tool, canon.Encode(arguments), nil)
		if err != nil || result.IsError {
			report.Failed++
			return nil, ctx.Err()
		}
		root, _ := canon.Parse(result.Root()) // A result with no root teaches nothing.
		return root, nil
	})
	if err != nil && ctx.Err() == nil {
		note("%s: stopped calling after %s.", f.Name, maxLearningTime)
	}
	if report.Calls > 0 && report.Failed >= report.Calls {
		return errors.New("every call failed; check the server's credentials")
	}
	return ctx.Err()
}

func (r learningReport) String() string {
	var lines []string
	if r.diff != "" {
		lines = strings.Split(strings.TrimSuffix(r.diff, "\n"), "\n")[1:] // The first line imitates a command.
	}
	lines = append(lines, fmt.Sprintf("%s: %d proposals from %d calls (%d failed) and %d recorded results",
		r.Catalog, len(r.Proposals), r.Calls, r.Failed, r.Recorded))
	if r.Shapeless != nil {
		lines = append(lines, "  These answer in prose, so only a `pattern` of your own can yield from them: "+display.Clip(strings.Join(r.Shapeless, ", "), 300))
	}
	switch {
	case r.Error != "":
		lines = append(lines, "  error: "+r.Error)
	case r.Accepted:
		lines = append(lines, fmt.Sprintf("Accepted. Read the new lines (in YAML, look for %q), then restart the service.", "# "+importer.Mark))
	case len(r.Proposals) > 0:
		lines = append(lines, "Nothing was written. Take these with --accept.")
	case r.Calls == 0 && r.Recorded == 0:
		lines = append(lines, "  No read could be called. Record some tasks, and give them with --tasks.")
	}
	for i, line := range lines {
		lines[i] = display.Visible(line)
	}
	return strings.Join(lines, "\n")
}
