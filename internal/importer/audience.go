package importer

import (
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// namedThings are those whose list is a list of names, which an agent reads to find its way.
var namedThings = lexical.SetOf("repo repos repository repositories channel channels branch branches tag tags label labels")

// sensitiveThings are kept from most of those who can see their repository or project.
var sensitiveThings = lexical.SetOf("password passwords secret secrets credential credentials token tokens variable variables webhook webhooks vulnerability vulnerabilities advisory advisories")

// draftAudience takes a plain list of names for public, so that reading it does not mark a task.
func (t *tool) draftAudience() {
	t.Sensitive = t.Effect == catalog.Read && sensitiveThings.HasAny(t.words)
	listsNames := len(t.words) == 2 && t.words[0] == "list" && namedThings[t.words[1]]
	if listsNames && t.Effect == catalog.Read && t.EffectBy == nil {
		t.Audience, t.SendsText = catalog.Public, new(false)
		t.audienceNote = "it seems to list only names; make it others if those are secret"
	}
}

// draftOwners has a list of repositories yield their owners by name, so that a request need not
// spell an owner out. The fields are those that GitHub, Gitea and Forgejo share.
func (t *tool) draftOwners(r record, used map[string]bool) {
	if t.Audience == catalog.Public && strings.HasPrefix(t.words[1], "repo") && r.isSubject && strings.HasSuffix(r.path, "[*]") && used["owner"] {
		t.addYield("owner", r.path+".owner.login", []string{"$.name"})
	}
}
