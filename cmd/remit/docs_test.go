package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/mattn/go-shellwords"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/config"
	rt "github.com/remit/remit/test/remittest"
)

func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../../docs/*.md")
	rt.Must(t, err)
	all := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		rt.Must(t, err)
		all[path] = string(text)
	}
	return all
}

func blocks(page, language string) (all []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		all = append(all, match[1])
	}
	return all
}

func TestTheAPIsWalkthroughRuns(t *testing.T) {
	for _, program := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	address := rt.FreeAddress(t)
	script := strings.NewReplacer("127.0.0.1:8080", address, "remit serve &", "remit serve --listen "+address+" & trap 'kill $! || true' EXIT").
		Replace(blocks(pages(t)["../../docs/api.md"], "sh")[0])
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "REMIT_URL=http://"+address)
	out, err := shell.CombinedOutput()
	if !regexp.MustCompile(`(?s)"decision":"allow".*"decision":"pending".*task.ended +completed`).Match(out) || err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestEachConfigInTheDocsAndInDeployLoads(t *testing.T) {
	paths := []string{"../../deploy/remit.yaml", "../../deploy/kubernetes/remit.yaml"}
	isConfig := regexp.MustCompile(`(?m)^\s{0,3}(model|policy|principals|database|oidc|catalogs):`)
	for name, page := range pages(t) {
		for _, block := range blocks(page, "yaml") {
			if isConfig.MatchString(block) {
				paths = append(paths, filepath.Join(t.TempDir(), filepath.Base(name)+".yaml"))
				rt.Must(t, os.WriteFile(paths[len(paths)-1], []byte(block), 0o600))
			}
		}
	}
	for _, path := range paths {
		if _, err := config.Load(path); err != nil {
			t.Error(err)
		}
	}
}

func TestEachLinkInTheDocsLeadsSomewhere(t *testing.T) {
	all := pages(t)
	for path, page := range all {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			heading := regexp.MustCompile("(?mi)^#+ `?" + strings.ReplaceAll(link[2], "-", "[ ,`-]+") + "`?$")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(all[target]) {
				t.Errorf("%s: %s", path, link[0])
			}
		}
	}
}

func TestEachCommandInTheDocsParses(t *testing.T) {
	found, placeholders := 0, strings.NewReplacer("LAST_SEQ", "1", "[flags]", "", `$(echo "$task" | jq -r .approval_id)`, "ID")
	for path, page := range pages(t) {
		for _, match := range regexp.MustCompile(`(?m)^\s*(?:bin/)?remit ((?:.*\\\n)*.*)`).FindAllStringSubmatch(strings.Join(blocks(page, "sh"), ""), -1) {
			line := regexp.MustCompile(`\\\n|\s#\s.*`).ReplaceAllString(match[1], " ")
			words, err := shellwords.Parse(placeholders.Replace(line))
			if found++; err == nil {
				_, err = kong.Must(&commands{}).Parse(words)
			}
			if err != nil {
				t.Errorf("%s: remit %s: %v", path, line, err)
			}
		}
	}
	if found < 15 {
		t.Errorf("found only %d commands", found)
	}
}

func TestTheManualsCatalogLoads(t *testing.T) {
	_, err := catalog.FromText("catalogs.md", []byte(blocks(pages(t)["../../docs/catalogs.md"], "yaml")[0]))
	rt.Must(t, err)
}
