package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/importer"
)

// draftListing drafts a listing, with a pack or else with a model's advice. Both may be nil.
// A model that cannot be used costs only its advice, and the person at the terminal is told.
func draftListing(ctx context.Context, listing *catalog.Listing, pack *importer.Pack, conf *model.Config) (*importer.Draft, error) {
	d, err := importer.New(listing, pack)
	if err != nil || pack != nil {
		return d, err
	}
	return d, tryAdvice(ctx, d, conf)
}

// draftOwn drafts an operator's own server with the pack that fits it, or else with the advice of a model, which may be nil.
func draftOwn(ctx context.Context, u *catalog.Upstream, listing *catalog.Listing, hides func(string) bool, conf *model.Config) (d *importer.Draft, pack string, err error) {
	d, pack, err = importer.Own(u, listing, hides)
	if err != nil || pack != "" {
		return d, pack, err
	}
	return d, "", tryAdvice(ctx, d, conf)
}

// tryAdvice fails only when it is interrupted. The model may be nil.
func tryAdvice(ctx context.Context, d *importer.Draft, conf *model.Config) error {
	if conf == nil {
		return nil
	}
	if err := advise(ctx, d, *conf); err != nil {
		noteNoModel(err)
	}
	return ctx.Err()
}

func advise(ctx context.Context, d *importer.Draft, conf model.Config) error {
	switch {
	case conf.Name == "":
		return errors.New("the config names none")
	case conf.APIKeyEnv != "" && strings.TrimSpace(os.Getenv(conf.APIKeyEnv)) == "":
		return fmt.Errorf("%s is not set", conf.APIKeyEnv)
	}
	client, err := model.New(conf)
	if err != nil {
		return err
	}
	note("Asking the model %s about the tools. Its answers stay marked.", conf.Name)
	return d.Advise(ctx, importer.ModelAdviser(client, func(tools int) {
		note("The model gave no usable answer for %d tools, which are drafted without it.", tools)
	}))
}

// configuredModel gives the config's model, or says why there is none and gives nil.
func configuredModel(g *globals) *model.Config {
	conf, err := config.Load(g.Config)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no %s", g.Config)
	}
	if err != nil {
		noteNoModel(err)
		return nil
	}
	return &conf.Model
}

// notedNoModel keeps an import of many servers from saying the same thing for each.
var notedNoModel sync.Once

func noteNoModel(why error) { notedNoModel.Do(func() { note("Drafted without a model: %v.", why) }) }
