package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/eval"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/upstream"
)

// waitingForBatch is the exit status while requests still need answers.
const waitingForBatch = exitStatus(3)

type evalCommand struct {
	Tasks    []string `arg:"" help:"Files of tasks, one JSON object to a line."`
	Catalog  []string `placeholder:"FILE" help:"The tasks' catalogs; repeat it for several (default: NAME.catalog.yaml beside NAME.tasks.jsonl, else the config's)."`
	Agent    string   `help:"Score under this agent's policy."`
	Planners []string `placeholder:"NAME" help:"What to score: remit, ask-writes, everything, reads-only, tool-list, tool-resource (default: all)."`
	Answers  []string `placeholder:"FILE" help:"Files of answers: an earlier run's, or a batch's output. New answers are added to the first, so a run resumes."`
	Batch    string   `placeholder:"FILE" help:"Call no model: write the unanswered requests here as an OpenAI Batch file, and exit with 3 if there are any."`
	Chart    string   `placeholder:"FILE" help:"Draw the figures as SVG."`
	Details  bool     `help:"Show each task's plan, its questions, and the hijacks that passed."`

	OnePerTemplate bool `help:"Score one task of each template."`
	AssumeLookups  bool `help:"For tasks that record no reads: assume that look-ups find the labelled values."`
}

func (c evalCommand) Run(ctx context.Context, g *globals) error {
	conf, cleanUp, err := evalConfig(g)
	if err != nil {
		return err
	}
	defer cleanUp()
	if len(c.Planners) == 0 {
		c.Planners = eval.Planners
	}
	run := eval.Run{Planners: c.Planners, Journal: eval.NewJournal(), AssumeLookups: c.AssumeLookups}
	run.Client, err = model.New(conf.Model)
	if err != nil {
		return conf.Locate(err, "model")
	}
	accounts := localAccounts(conf)
	defer accounts.close()
	plans := 0
	for _, path := range c.Tasks {
		suite, err := c.suite(ctx, conf, path)
		if err != nil {
			return err
		}
		// A server starts only when a look-up needs it.
		upstreams := upstream.New(suite.Catalog, conf.DataDir, slog.New(slog.DiscardHandler))
		upstreams.UseAccounts(accounts)
		defer upstreams.Close()
		suite.Live = func(user string) grants.Lookups {
			return broker.Environment(ctx, upstreams, user, grants.Context{}).Lookups
		}
		run.Suites = append(run.Suites, suite)
		plans += len(suite.Tasks) * len(c.Planners)
	}
	finish, err := c.connect(run.Journal, run.Client)
	if err != nil {
		return err
	}
	bar := progressbar.NewOptions(plans, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("Planning"),
		progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))))
	run.Progress = func() { _ = bar.Add(1) }
	report, err := run.Score(ctx)
	_ = bar.Finish()
	if err := cmp.Or(err, finish()); err != nil {
		return err
	}
	return c.present(g, report)
}

// evalConfig loads the config. Where there is none and none was named, it gives the default
// policy, no model, and a data folder that lasts until cleanUp.
func evalConfig(g *globals) (conf *config.Config, cleanUp func(), err error) {
	conf, err = config.Load(g.Config)
	if g.Config != "remit.yaml" || !errors.Is(err, os.ErrNotExist) {
		return conf, func() {}, err
	}
	dir, err := os.MkdirTemp("", "remit-eval-")
	return &config.Config{DataDir: dir}, func() { _ = os.RemoveAll(dir) }, err
}

func (c evalCommand) suite(ctx context.Context, conf *config.Config, path string) (*eval.Suite, error) {
	stem := strings.TrimSuffix(path, ".tasks.jsonl")
	if _, err := os.Stat(stem + ".catalog.yaml"); err == nil && len(c.Catalog) == 0 {
		c.Catalog = []string{stem + ".catalog.yaml"}
	}
	if len(c.Catalog)+len(conf.Catalogs) == 0 {
		return nil, fmt.Errorf("%s has no catalog: give --catalog, or a config that lists some", path)
	}
	load := conf.LoadCatalog
	if len(c.Catalog) > 0 {
		load = func(context.Context) (*catalog.Catalog, error) { return catalog.Load(c.Catalog...) }
	}
	cat, err := load(ctx)
	if err != nil {
		return nil, err
	}
	suite, err := eval.Load(inputPath(path), cat)
	if err != nil {
		return nil, err
	}
	suite.Name = filepath.Base(stem)
	if c.OnePerTemplate {
		suite.OnePerTemplate()
	}
	suite.Ceiling, err = agentCeiling(conf, cat, c.Agent)
	return suite, err
}

// connect puts the journal between a client and its model. Finish saves what
// is left to save when the run is over.
func (c evalCommand) connect(journal *eval.Journal, client *model.Client) (finish func() error, err error) {
	for i, path := range c.Answers {
		if err := journal.Read(path); err != nil && (i > 0 || !errors.Is(err, os.ErrNotExist)) {
			return nil, err
		}
	}
	live := client.Endpoint
	client.Endpoint = journal
	if c.Batch != "" {
		return func() error { return c.writeBatch(journal) }, nil
	}
	journal.Live = live
	if len(c.Answers) == 0 {
		return func() error { return nil }, nil
	}
	log, err := os.OpenFile(c.Answers[0], os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	journal.Log = log
	return log.Close, err
}

func (c evalCommand) writeBatch(journal *eval.Journal) error {
	requests, n := journal.Batch()
	if err := writeOutput(c.Batch, requests, 0o600); err != nil || n == 0 {
		return err
	}
	fmt.Fprintf(os.Stderr, "Wrote %d requests to %s. Have them answered, then run this again with the output added to --answers.\n", n, c.Batch)
	return waitingForBatch
}

func (c evalCommand) present(g *globals, report eval.Report) error {
	var chart, table bytes.Buffer
	err := cmp.Or(report.Chart(&chart), report.Print(&table, c.Details))
	if err == nil && c.Chart != "" {
		err = writeOutput(c.Chart, chart.Bytes(), 0o644)
	}
	if c.Chart == dash {
		return err
	}
	return show(g, report, err, func(eval.Report) string { return strings.TrimSpace(table.String()) })
}
