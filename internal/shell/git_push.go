package shell

import (
	"regexp"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// remoteURL matches an address on another machine. A push to a folder runs that folder's hooks.
var remoteURL = regexp.MustCompile(`^((https?|ssh|git)://\w|\w[\w.@-]+:[\w~])[^\s"\\]*$`)

func (g gitCommand) push(o options) {
	g.require(!g.repository.hasHooks && !g.repository.pushesOddly)
	current := g.tree.branch(g.repository)
	remote, refspecs := "origin", []string{"HEAD"}
	if len(o.operands) > 0 {
		remote = g.fixed(o.operands[0])
	} else if named := g.repository.settings["branch."+current+".remote"]; g.require(!g.tree.switched) && len(named) > 0 {
		remote = named[len(named)-1]
	}
	if len(o.operands) > 1 {
		refspecs = o.operands[1:]
	}
	addresses := g.repository.settings["remote."+remote+".url"]
	g.require(len(addresses) == 1 && remoteURL.MatchString(addresses[0]) && branchName.MatchString(remote))
	for _, refspec := range refspecs {
		refspec, forces := strings.CutPrefix(refspec, "+")
		source, branch, renames := strings.Cut(refspec, ":")
		if !renames {
			branch = source
		}
		branch = strings.TrimPrefix(branch, "refs/heads/")
		g.require(branchName.MatchString(source) && branchName.MatchString(branch) && source != "tag")
		g.require(!strings.HasPrefix(branch, "refs/") && !strings.HasPrefix(branch, "heads/") && (!renames || branch != "HEAD"))
		if branch == "HEAD" {
			// After a switch on this line, the disk does not show which branch is the current one.
			g.require(current != "" && !g.tree.switched)
			branch = current
		}
		g.calls = append(g.calls, workspace.Call{Tool: workspace.PushCommits, Repository: g.root, Remote: remote, Branch: branch,
			Force: forces || o.has("-f", "--force", "--force-with-lease")})
	}
}
