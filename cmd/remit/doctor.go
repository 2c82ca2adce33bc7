package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/service"
	"github.com/remit/remit/internal/upstream"
)

type doctorCommand struct {
	User string `help:"Whose credentials to try where an upstream has {user} or needs a sign-in."`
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
		return "ok      " + display.Visible(f.Test)
	}
	lines := strings.Split(f.Test+": "+f.Problem, "\n")
	for i, line := range lines {
		lines[i] = display.Visible(line)
	}
	return "FAILED  " + strings.Join(append(lines, f.Remedy), "\n        ")
}

// examination prints each finding as it comes.
type examination struct {
	g      *globals
	status error
}

func (e *examination) test(name string, err error, remedy string) (passed bool) {
	f := finding{Test: name, Passed: err == nil}
	if err != nil {
		// The operator may see the cause that a caller is not told.
		f.Problem = cmp.Or(fault.Of(err).Cause, err).Error()
		f.Remedy, e.status = remedy, exitStatus(1)
	}
	e.status = cmp.Or(show(e.g, f, nil, finding.String), e.status)
	return f.Passed
}

func (c doctorCommand) Run(ctx context.Context, g *globals) error {
	e := &examination{g: g}
	conf, err := config.Load(g.Config)
	if !e.test("the config", err, "Mend that line, or make a config with `remit init`.") {
		return e.status
	}
	e.hooks(ctx, conf)
	unlock, locked := service.Lock(conf)
	defer unlock()
	rules, err := conf.Rules(ctx)
	if !e.test("the catalogs, policy and principals", err, "Mend that line, or set the variable.") {
		return e.status
	}
	if locked == nil {
		e.stores(ctx, conf, rules.Catalog)
	} else if err := client.New(conf.URL(), "").Ready(ctx); err == nil {
		e.test("the running service and its stores", nil, "")
	} else {
		e.test("the data folder", fmt.Errorf("%w; %w", locked, err), "Check the folder's owner, or the log of the service that has it.")
	}
	if conf.NATS.URL != "" {
		e.test("NATS", reachNATS(ctx, conf), "Check nats.url and the credentials, and that the account has JetStream and the permissions of deploy/nats.conf.")
	}
	if conf.OIDC != nil {
		e.test("the sign-in provider", conf.OIDC.Reachable(), "Check that oidc.issuer is exactly the issuer in the provider's discovery document.")
	}
	e.channels(ctx, conf)
	accounts := localAccounts(conf)
	defer accounts.close()
	if len(rules.Catalog.Accounts()) > 0 {
		e.test("the key to users' accounts", accounts.checkKeys(ctx), "Put the key back. The accounts are kept as they are until then.")
	}
	for _, f := range rules.Catalog.Files {
		if f.Upstream != nil {
			e.upstream(ctx, f, c.User, accounts)
		}
	}
	e.model(ctx, conf)
	return e.status
}

func (e *examination) stores(ctx context.Context, conf *config.Config, cat *catalog.Catalog) {
	const remedy = "Check database.url, or that the data folder's disk has room."
	record, err := service.OpenStore(ctx, conf)
	if err == nil {
		defer record.Close()
		err = record.Ready()
	}
	if !e.test("the database", err, remedy) {
		return
	}
	tuples, err := service.OpenTuples(ctx, conf, record)
	if err == nil {
		defer tuples.Close()
		err = record.Alone(ctx, func() error { return tuples.Adopt(ctx, cat) })
	}
	if err == nil {
		err = tuples.Ready(ctx)
	}
	e.test("OpenFGA", err, "Check openfga.url, store_id and the credentials, and that the store's model has what `remit openfga` prints.")
}

func reachNATS(ctx context.Context, conf *config.Config) error {
	troubles := make(chan error, 16)
	conn, err := service.ConnectNATS(conf, func(err error) {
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
	_, _, err = service.Publisher(conf, approvals.Publisher{Conn: conn}).Prepare(ctx)
	return err
}

func (e *examination) upstream(ctx context.Context, f *catalog.File, user string, accounts *storedAccounts) {
	listing, err := listingSource{User: user}.listCatalog(ctx, f, accounts)
	if upstream.NeedsSignIn(err) {
		e.test("the account "+f.Account(), err, "Run `remit connect`, or try another user's account with --user.")
		return
	}
	if !e.test("the upstream of "+f.Name, err, "Run its command or open its URL yourself, and check that the variables which it names are set.") {
		return
	}
	if changes := f.Compare(listing); len(changes) > 0 {
		err = fmt.Errorf("%d differ, such as %.80s", len(changes), changes[0].Tool)
	}
	e.test("the tools of "+f.Name, err, "See the differences with `remit catalog check`, and take them with --accept.")
}
