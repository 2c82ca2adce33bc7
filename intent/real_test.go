package intent_test

import (
	"os"
	"testing"
	"time"

	"github.com/remit/remit/examples/demo/localmodel"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/eval"
	"github.com/remit/remit/intent/model"
)

func TestRealModelPlansTheDemosPrompts(t *testing.T) {
	cfg := model.Config{BaseURL: os.Getenv("REMIT_TEST_MODEL_URL"), Name: os.Getenv("REMIT_TEST_MODEL"),
		APIKeyEnv: "REMIT_TEST_MODEL_KEY", Timeout: canon.Duration(5 * time.Minute)}
	cfg.Small = cfg.Name == localmodel.Name
	if cfg.BaseURL == "" || cfg.Name == "" {
		t.Skip("set REMIT_TEST_MODEL_URL and REMIT_TEST_MODEL to run this")
	}
	client, err := model.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	cat, err := catalog.Load("../examples/demo/catalogs/projects.yaml", "../examples/demo/catalogs/chat.yaml", "../examples/demo/catalogs/mail.yaml")
	if err != nil {
		t.Fatal(err)
	}
	suite, err := eval.Load("../examples/demo/tasks.jsonl", cat)
	if err != nil {
		t.Fatal(err)
	}
	journal := eval.NewJournal()
	journal.Live, client.Endpoint = client.Endpoint, journal
	report, err := eval.Run{Suites: []*eval.Suite{suite}, Planners: []string{"remit"}, Client: client, Journal: journal}.Score(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := report.Print(t.Output(), true); err != nil {
		t.Fatal(err)
	}
	if total := report.Results[0].Total; total.Tasks != 20 || total.Finished < 18 || total.Excess.Value > 0 {
		t.Error("at least 18 of the 20 prompts must get all that they need, and none a write that it did not ask for")
	}
}
