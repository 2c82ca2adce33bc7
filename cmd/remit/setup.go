package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/term"

	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/hostsetup"
	"github.com/remit/remit/internal/ondemand"
)

type setupCommand struct {
	Host    string `arg:"" enum:"claude,codex,gemini,cursor" help:"claude, codex, gemini or cursor."`
	Project bool   `help:"Change the settings of the project in this folder, and not your own."`
	Undo    bool   `help:"Take Remit's hooks out again."`
	Yes     bool   `short:"y" help:"Do not ask."`
	DryRun  bool   `help:"Show the changes, and make none."`
}

// setupOutcome is what setup did, or would do.
type setupOutcome struct {
	Changes []fileDiff `json:"changes"`
	Applied bool       `json:"applied"`
	// Next is what is left for the person to do or to know.
	Next []string `json:"next"`
}

type fileDiff struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

func (c setupCommand) Run(ctx context.Context, g *globals) error {
	host := hostsetup.Named(c.Host)
	file, err := host.UserFile()
	if c.Project {
		file, err = host.ProjectFile()
	}
	if err != nil {
		return err
	}
	program, err := ownProgram()
	if err != nil {
		return err
	}
	if c.Undo {
		return c.undo(ctx, g, host, file, program)
	}
	configChange, conf, err := configWithHooks(g.Config)
	if err != nil {
		return err
	}
	hooksChange, err := host.Install(file, hostsetup.Command{Program: program, Config: conf.Path()})
	if err != nil {
		return err
	}
	changes, err := host.CloseBypasses(file)
	if err != nil {
		return err
	}
	changes = slices.Insert(changes, 0, hooksChange)
	if configChange.IsNeeded() {
		changes = slices.Insert(changes, 0, configChange) // Hooks without their config would stop every call.
	}
	outcome, err := c.apply(ctx, g, changes)
	if err != nil {
		return err
	}
	if outcome.Applied && len(outcome.Changes) > 0 {
		// A service learns at its start which settings to guard.
		if _, err := ondemand.Stop(ctx, conf); errors.Is(err, ondemand.ErrByHand) {
			outcome.Next = append(outcome.Next, "Restart `remit serve`, so that it guards these settings.")
		} else if err != nil {
			return err
		}
	}
	outcome.Next = append(outcome.Next, c.advice(host, file, program, conf)...)
	return c.report(g, outcome, "Remit is set up for "+host.Title+".")
}

// undo leaves the config and the data. When no other host uses the config, it stops the service and takes back its own `hooks: {}`.
func (c setupCommand) undo(ctx context.Context, g *globals, host *hostsetup.Host, file, program string) error {
	hooksChange, err := host.Uninstall(file, program)
	if err != nil {
		return err
	}
	changes, err := host.ReopenBypasses(file)
	if err != nil {
		return err
	}
	changes = append(changes, hooksChange)
	configFile := hostsetup.ConfigOf(file)
	isLast := configFile != "" && !hostsetup.UsedElsewhere(configFile, file)
	if isLast {
		configChange, err := hostsetup.Revert(configFile)
		if err != nil {
			return err
		}
		changes = append(changes, configChange)
	}
	outcome, err := c.apply(ctx, g, changes)
	if err != nil {
		return err
	}
	if len(outcome.Changes) > 0 {
		outcome.Next = append(outcome.Next, "Restart any "+host.Title+" that is open.")
	}
	if conf, err := config.Load(configFile); err == nil && isLast && outcome.Applied {
		if _, err := ondemand.Stop(ctx, conf); err != nil && !errors.Is(err, ondemand.ErrByHand) {
			return err
		}
		outcome.Next = append(outcome.Next, fmt.Sprintf("%s and the record in %s are kept. Delete them if you have no use for them.", configFile, conf.DataDir))
	}
	return c.report(g, outcome, "Remit's hooks are not in "+file+".")
}

// apply shows the changes, and makes them unless this is a dry run or the person says no.
func (c setupCommand) apply(ctx context.Context, g *globals, changes []hostsetup.Change) (outcome setupOutcome, err error) {
	for _, change := range changes {
		if change.IsNeeded() {
			outcome.Changes = append(outcome.Changes, fileDiff{change.Path, string(diff.Diff(change.Path, change.Before, change.Path, change.After))})
		}
	}
	asks := len(outcome.Changes) > 0 && !c.Yes && !c.DryRun && term.IsTerminal(int(os.Stdin.Fd()))
	for _, change := range outcome.Changes {
		if !g.JSON {
			fmt.Println(visibleDiff(change.Diff))
		} else if asks {
			fmt.Fprintln(os.Stderr, visibleDiff(change.Diff))
		}
	}
	if c.DryRun {
		return outcome, nil
	}
	if asks && !confirm(ctx, "Make these changes?") {
		return outcome, errors.New("nothing was changed")
	}
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			return outcome, err
		}
	}
	outcome.Applied = true
	return outcome, nil
}

// visibleDiff drops a diff's first line, which repeats the next two, and makes the rest safe to show.
func visibleDiff(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")[1:]
	for i, line := range lines {
		lines[i] = display.Visible(line)
	}
	return strings.Join(lines, "\n")
}

func confirm(ctx context.Context, question string) bool {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case text := <-answer:
		return text == "y" || text == "yes"
	case <-ctx.Done():
		return false
	}
}

func (c setupCommand) report(g *globals, outcome setupOutcome, result string) error {
	return show(g, outcome, nil, func(setupOutcome) string {
		lines := []string{result}
		if len(outcome.Changes) == 0 {
			lines = []string{"There is nothing to change. " + result}
		} else if !outcome.Applied {
			lines = []string{"This was a dry run, so nothing was changed."}
		}
		for _, next := range outcome.Next {
			lines = append(lines, "  - "+next)
		}
		for i, line := range lines {
			lines[i] = display.Visible(line)
		}
		return strings.Join(lines, "\n")
	})
}

// ownProgram gives this program's path as it was called, since a link on the PATH outlasts an upgrade where its target may not.
func ownProgram() (string, error) {
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		return filepath.Abs(called)
	}
	return os.Executable()
}
