package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hostsetup"
)

// advice says what is left for the person to do, and what they should know.
func (c setupCommand) advice(host *hostsetup.Host, file, program string, conf *config.Config) (next []string) {
	installed := hostsetup.Installation{Host: host, File: file}
	if err := installed.CheckSwitches(); err != nil {
		next = append(next, fmt.Sprintf("Turn hooks on, or NOTHING IS CHECKED: %v.", err))
	}
	if err := installed.CheckBypasses(); err != nil && !c.DryRun {
		next = append(next, err.Error()+".")
	}
	next = append(next, host.Advice...)
	if key := conf.Model.APIKeyEnv; conf.Model.Name == "" {
		next = append(next, fmt.Sprintf("Name a model in %s. Until then Remit asks about all but reading the project.", conf.Path()))
	} else if key != "" && os.Getenv(key) == "" {
		next = append(next, fmt.Sprintf("Set %s where you start %s, or name another model in %s. Until then Remit asks about all but reading the project.",
			key, host.Title, conf.Path()))
	} else {
		next = append(next, fmt.Sprintf("Your prompts will be sent to the model %s, to be planned. %s can name another.", conf.Model.Name, conf.Path()))
	}
	if project, holdsData := projectWithData(conf); holdsData {
		next = append(next, fmt.Sprintf("The data folder lies in %s, so searches of that whole folder will be refused. Set data_dir in %s to a folder outside it.",
			project, conf.Path()))
	}
	if c.Project && host.Name != "claude" {
		next = append(next, file+" names paths on this machine, so keep it out of version control.")
	}
	user, _ := host.UserFile() // Setup has found the home folder by now.
	project, _ := host.ProjectFile()
	if slices.ContainsFunc(host.Installations(program), func(i hostsetup.Installation) bool {
		return i.File != file && (i.File == user || i.File == project)
	}) {
		next = append(next, "Both your own settings and this project's have Remit's hooks, so a call may be checked twice. Undo one of them.")
	}
	return append(next, "Restart any "+host.Title+" that is open. `remit doctor` tests the set-up, and `remit console` shows questions and tasks.")
}

// projectWithData gives the working folder if the data folder lies in it. The home folder is not taken for a project.
func projectWithData(conf *config.Config) (project string, holdsData bool) {
	project, err := os.Getwd()
	home, _ := os.UserHomeDir()
	relative, _ := filepath.Rel(project, string(conf.HookFolder()))
	return project, err == nil && project != home && filepath.IsLocal(relative)
}
