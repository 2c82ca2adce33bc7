package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/hostfile"
	"github.com/remit/remit/internal/importer"
)

type catalogCommands struct {
	Import catalogImport `cmd:"" help:"Print a catalog, ready to review, for a server or a list of tools."`
	Check  catalogCheck  `cmd:"" help:"Report how servers differ from their catalogs, and accept the changes."`
	Learn  catalogLearn  `cmd:"" help:"Propose yields and look-ups from real results."`
}

type catalogImport struct {
	listingSource
	Pack   string   `placeholder:"NAME" help:"Take effects, roles and descriptions from a pack: atlassian, fetch, filesystem:FOLDER, git[:FOLDER], github, gmail, linear, memory, notion, playwright, slack, sqlite:FILE or time. Without --from its usual server is asked."`
	Prefix string   `help:"Put this before every tool's name."`
	Server []string `placeholder:"NAME" sep:"none" help:"Of the servers in a host's settings, take only this one. Repeatable."`
	Out    string   `placeholder:"FOLDER" help:"Save the catalogs of a host's settings here. By default a single one is printed, and several go to catalogs/."`
	Model  bool     `default:"true" negatable:"" help:"Show the tools to the config's model, if there is one. Its answers stay marked."`
}

// note tells the person at the terminal something beside the output.
func note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, display.Visible(fmt.Sprintf(format, args...)))
}

func (c catalogImport) Run(ctx context.Context, g *globals) error {
	if c.isFile() && hostfile.Is(c.From) {
		return c.importFromHost(ctx, g)
	}
	if c.Out != "" || len(c.Server) > 0 {
		return errors.New("--server and --out are for the settings of a host, such as --from mcp.json")
	}
	if c.Prefix != "" {
		if err := catalog.CheckName(c.Prefix); err != nil {
			return fmt.Errorf("--prefix: %w", err)
		}
	}
	listing, server, pack, err := c.gather(ctx)
	if err != nil {
		return err
	}
	var adviser *model.Config
	if c.Model && pack == nil {
		adviser = configuredModel(g)
	}
	d, err := draftListing(ctx, listing, pack, adviser)
	if err != nil {
		return fmt.Errorf("%s: %w", display.Clip(cmp.Or(c.From, c.Pack), 200), err)
	}
	d.Upstream, d.Prefix = server, c.Prefix
	text, err := d.YAML()
	if err != nil {
		return err
	}
	if _, err := os.Stdout.Write(text); err != nil {
		return err
	}
	summarize(d)
	if pack == nil {
		suggestPack(listing)
		note("Once the catalog is saved, `remit catalog learn` proposes yields and look-ups from real results.")
	}
	return nil
}

func (c catalogImport) gather(ctx context.Context) (listing *catalog.Listing, server *catalog.Upstream, pack *importer.Pack, err error) {
	name, operand, _ := strings.Cut(c.Pack, ":")
	if c.Pack != "" {
		pack, err = importer.OpenPack(name)
		if err != nil {
			return nil, nil, nil, err
		}
	}
	switch {
	case c.From != "":
		listing, server, err = c.read(ctx)
		if pack != nil && err == nil {
			err = pack.ServedBy(server, operand)
		}
	case pack == nil:
		err = errors.New("give --from SOURCE, --pack NAME or both")
	default:
		server, err = pack.Server(operand)
		if err != nil {
			return nil, nil, nil, err
		}
		if err := c.adjust(server); err != nil {
			return nil, nil, nil, err
		}
		// A pack's server is shared only while all users have the same credentials.
		server.Shared = server.Shared && !server.NamesUser()
		if err := server.Validate(); err != nil {
			return nil, nil, nil, err
		}
		listing, err = c.listOrSignIn(ctx, server)
	}
	return listing, server, pack, err
}

func summarize(d *importer.Draft) {
	for _, o := range d.LeftOut {
		if o.Faulty {
			note("Left out %.80q: %s", o.Tool, o.Why)
		}
	}
	tools, marked := d.Count()
	note("Tools: %d drafted, %d left out. Lines marked %q: %d.", tools, len(d.LeftOut), "# "+importer.Mark, marked)
}

func suggestPack(listing *catalog.Listing) {
	for _, name := range importer.Packs() {
		if pack, err := importer.OpenPack(name); err == nil && 2*pack.Covers(listing) > len(listing.Tools) {
			note("The pack %s knows %d of these tools: try --pack %s.", name, pack.Covers(listing), name)
		}
	}
}
