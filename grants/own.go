package grants

import (
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// HookSettings are the files in which the hosts of coding agents keep their hooks, or the switch
// that turns them off. Each may lie in a home folder or in a project.
var HookSettings = []string{".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json", ".codex/config.toml",
	".gemini/settings.json", ".cursor/hooks.json"}

func isHookSettings(text string) bool {
	text = "/" + strings.ToLower(text)
	return slices.ContainsFunc(HookSettings, func(file string) bool { return strings.HasSuffix(text, "/"+file) })
}

func isHookFolder(text string) bool {
	name := strings.ToLower(path.Base(text))
	return slices.ContainsFunc(HookSettings, func(file string) bool { return path.Dir(file) == name })
}

// isOwn reports whether a real path is, or lies in, one of Remit's own.
func (e Environment) isOwn(realPath string) bool {
	return slices.ContainsFunc(e.Own, func(own string) bool { return canon.Path.Under(strings.ToLower(own), strings.ToLower(realPath)) })
}

// holdsOwn reports whether a folder has one of Remit's own files below it.
func (e Environment) holdsOwn(realFolder string) bool {
	return slices.ContainsFunc(e.Own, func(own string) bool { return canon.Path.Under(realFolder, own) })
}

// ReachesOwn gives a path by which an inspected call could read or change Remit's own files or a host's
// hook settings, or "". Reading a whole folder counts only when Remit's data folder is in it.
func (c *Call) ReachesOwn(env Environment, dataFolder string) string {
	for a, h := range c.held {
		takesContents := a.Reach(c.Effect) == catalog.ReachesAll
		changesContents := takesContents && c.Effect != catalog.Read
		for _, v := range h.values {
			if v.place == nil {
				continue
			}
			leadsTo := v.place.Real
			replacesSettings := isHookFolder(v.Text) || isHookFolder(leadsTo) || env.holdsOwn(leadsTo)
			if v.remitsOwn || changesContents && replacesSettings || takesContents && canon.Path.Under(leadsTo, dataFolder) {
				return v.Text
			}
		}
	}
	return ""
}
