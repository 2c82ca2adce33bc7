package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/cmd/remit/service"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

type doctorCommand struct {
	User string `help:"Whose credentials to try where an upstream has {user}."`
}

// finding is how one test came out.
type finding struct {
	Test    string `json:"test"`
	Passed  bool   `json:"passed"`
	Problem string `json:"problem,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
}

func (f finding) String() string {
	if f.Passed {
		return "ok      " + canon.Visible(f.Test)
	}
	return fmt.Sprintf("FAILED  %s: %s\n        %s", canon.Visible(f.Test), canon.Visible(f.Problem), f.Remedy)
}

// examination prints each finding as it comes.
type examination struct {
	g      *globals
	status error
}

func (e *examination) test(name string, fault error, remedy string) (passed bool) {
	f := finding{Test: name, Passed: fault == nil}
	if fault != nil {
		if p := problem.From(fault); p.Cause != nil {
			fault = p.Cause
		}
		f.Problem, f.Remedy, e.status = fault.Error(), remedy, exitStatus(1)
	}
	e.status = cmp.Or(show(e.g, f, nil, finding.String), e.status)
	return f.Passed
}

func (c doctorCommand) Run(ctx context.Context, g *globals) error {
	e := &examination{g: g}
	config, err := service.LoadConfig(g.Config)
	if !e.test("the config", err, "Mend that line, or make a config with `remit init`.") {
		return e.status
	}
	unlock, locked := config.Lock()
	defer unlock()
	rules, err := config.Rules(ctx)
	if !e.test("the catalogs, policy and principals", err, "Mend that line, or set the variable.") {
		return e.status
	}
	if locked == nil {
		e.stores(ctx, config, rules.Catalog)
	} else if err := client.New(config.URL(), "").Ready(ctx); err == nil {
		e.test("the running service and its stores", nil, "")
	} else {
		e.test("the data folder", fmt.Errorf("%w; %w", locked, err), "Check the folder's owner, or the log of the service that has it.")
	}
	if config.NATS.URL != "" {
		e.test("NATS", reachNATS(ctx, config), "Check nats.url and the credentials, and that the account has JetStream and the permissions of deploy/nats.conf.")
	}
	if config.OIDC != nil {
		e.test("the sign-in provider", config.OIDC.Reachable(), "Check that oidc.issuer is exactly the issuer in the provider's discovery document.")
	}
	for _, f := range rules.Catalog.Files {
		if f.Upstream != nil {
			e.upstream(ctx, f, c.User)
		}
	}
	e.model(ctx, config)
	return e.status
}

func (e *examination) stores(ctx context.Context, config *service.Config, cat *catalog.Catalog) {
	const remedy = "Check database.url, or that the data folder's disk has room."
	record, err := config.OpenStore(ctx)
	if err == nil {
		defer record.Close()
		err = record.Ready()
	}
	if !e.test("the database", err, remedy) {
		return
	}
	tuples, err := config.OpenTuples(ctx, record)
	if err == nil {
		defer tuples.Close()
		err = record.Alone(ctx, func() error { return tuples.Adopt(ctx, cat) })
	}
	if err == nil {
		err = tuples.Ready(ctx)
	}
	e.test("OpenFGA", err, "Check openfga.url, store_id and the credentials, and that the store's model has what `remit openfga` prints.")
}

func reachNATS(ctx context.Context, config *service.Config) error {
	troubles := make(chan error, 16)
	conn, err := config.ConnectNATS(func(err error) {
		select {
		case troubles <- err:
		default:
		}
	})
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if !conn.IsConnected() {
		select {
		case err = <-troubles:
		case <-ctx.Done():
		}
		return cmp.Or(err, ctx.Err())
	}
	_, _, err = config.Publisher(approvals.Publisher{Conn: conn}).Prepare(ctx)
	return err
}

func (e *examination) upstream(ctx context.Context, f *catalog.File, user string) {
	listing, err := listingSource{User: user}.list(ctx, f.Upstream, filepath.Dir(f.Name))
	if !e.test("the upstream of "+f.Name, err, "Run its command or open its URL yourself, and check that the variables which it names are set.") {
		return
	}
	if changes := f.Compare(listing); len(changes) > 0 {
		err = fmt.Errorf("%d differ, such as %.80s", len(changes), changes[0].Tool)
	}
	e.test("the tools of "+f.Name, err, "See the differences with `remit catalog check`, and take them with --accept.")
}
