package main

import (
	"context"
	"errors"

	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hostsetup"
)

// hooks tests each coding agent that has been set up. It may start the service, so the data folder must not be locked.
func (e *examination) hooks(ctx context.Context, conf *config.Config) {
	program, _ := ownProgram() // Without it, only a program that is named remit is recognised.
	found := false
	for _, host := range hostsetup.Hosts {
		for _, installed := range host.Installations(program) {
			// A config without hooks has no part in the user's other set-ups.
			if conf.Hooks != nil || installed.Command.Config == conf.Path() {
				found = true
				e.installation(ctx, installed)
			}
		}
	}
	if conf.Hooks != nil && !found {
		e.test("the coding agents", errors.New("none has Remit's hooks"), "Run `remit setup claude`, or codex, gemini or cursor.")
	}
}

func (e *examination) installation(ctx context.Context, i hostsetup.Installation) {
	title, setup := i.Host.Title, "remit setup "+i.Host.Name
	if user, _ := i.Host.UserFile(); i.File != user {
		setup += " --project"
	}
	again := "Run `" + setup + "` again, or with --undo."
	e.test(title+" has the hooks in "+i.File, i.CheckEntries(), again)
	if i.Command.Program == "" {
		return
	}
	e.test(title+" has hooks turned on", i.CheckSwitches(), "Take that setting out. Nothing is checked meanwhile.")
	if i.NeedsTrust() {
		e.test(title+" trusts the hooks", i.CheckTrust(), "Type /hooks in Codex and trust them. Nothing is checked meanwhile.")
		e.test(title+" does nothing without a hook", i.CheckBypasses(), "Set that, unless you accept it.")
	}
	if e.test(title+" can run "+i.Command.Program, i.CheckProgram(), again+" Every call is stopped meanwhile.") {
		e.test(title+" gets the service's answer", i.RoundTrip(ctx), "Mend what that names. Every call is stopped meanwhile.")
	}
}
