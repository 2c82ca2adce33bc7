package main

import (
	"encoding/json/jsontext"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/remit/remit/grants/fga"
)

type versionCommand struct{}

func (versionCommand) Run(g *globals) error {
	about := map[string]string{"version": "(devel)", "go": runtime.Version(), "platform": runtime.GOOS + "/" + runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		about["version"] = build.Main.Version
	}
	return show(g, about, nil, func(map[string]string) string {
		return "remit " + about["version"] + " " + about["go"] + " " + about["platform"]
	})
}

type openFGACommand struct{}

func (openFGACommand) Run(g *globals) error {
	return show(g, jsontext.Value(fga.ModelJSON()), nil, func(jsontext.Value) string { return strings.TrimSpace(fga.Module) })
}
