package importer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/remit/remit/grants"
)

func TestAPathLimitJudgesASavedFileByItsWholePath(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink(filepath.Join(t.TempDir(), "outside"), filepath.Join(dir, "link.pdf")))
	c := drafted(t, listingOf(t, download("Download.")), "gmail")
	var policy grants.Policy
	must(t, read(t, "policy.yaml", `{allow_values: {path: ["`+dir+`/**"]}, deny_values: {path: ["*.env"]}}`).Decode(&policy))
	ceilings, err := policy.Compile(c.Catalog)
	must(t, err)
	ceiling, _ := ceilings.For("")
	env := grants.Environment{Disk: os.DirFS("/")}
	for name, allowed := range map[string]bool{"a.pdf": true, "prod.env": false, "link.pdf": false} {
		call := c.call(t, "download_attachment", "{savePath: "+dir+", filename: "+name+"}")
		call.Inspect(env)
		why, err := ceiling.Forbids(call, env)
		must(t, err)
		want(t, name+" is allowed ("+why+")", why == "", allowed)
	}
}
