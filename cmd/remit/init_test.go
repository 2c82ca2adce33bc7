package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/test/intenttest"
	rt "github.com/remit/remit/test/remittest"
)

// initialized gives the path of a config as `remit init` writes it.
func initialized(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "remit.yaml")
	rt.Must(t, initCommand{}.Run(t.Context(), &globals{Config: path}))
	return path
}

func TestInitDeployAndTheDocsNameTheDefaultModel(t *testing.T) {
	usual := model.Default()
	for _, path := range []string{initialized(t), "../../deploy/remit.yaml", "../../deploy/kubernetes/remit.yaml"} {
		conf, err := config.Load(path)
		rt.Must(t, err)
		if got := conf.Model; got.Name != usual.Name || got.ReasoningEffort != usual.ReasoningEffort {
			t.Errorf("%s has %+v, want %+v", path, got, usual)
		}
	}
	want := "name: " + usual.Name + ", reasoning_effort: " + usual.ReasoningEffort
	for path, page := range pages(t) {
		for _, got := range regexp.MustCompile(`name: gpt-[^,}\s]+(, reasoning_effort: \w+)?`).FindAllString(page, -1) {
			if got != want {
				t.Errorf("%s has %q, want %q", path, got, want)
			}
		}
	}
}

func TestDoctorAndAPlanSayWhenTheModelIsGone(t *testing.T) {
	endpoint := intenttest.New(t)
	endpoint.Intercept(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"It has been retired.","code":"model_not_found"}}`, http.StatusNotFound)
	})
	path := initialized(t)
	conf, err := os.ReadFile(path)
	rt.Must(t, err)
	rt.Must(t, os.WriteFile(path, []byte(strings.Replace(string(conf), model.Default().BaseURL, endpoint.URL, 1)), 0o600))
	want := `the endpoint does not know the model "` + model.Default().Name + `"; set model.name`
	for _, arguments := range [][]string{{"doctor"}, {"plan", "Who leads Atlas?"}} {
		command := exec.CommandContext(t.Context(), "remit", arguments...)
		command.Dir = filepath.Dir(path)
		out, err := command.CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("remit %s: %v\n%s", arguments[0], err, out)
		}
	}
}
