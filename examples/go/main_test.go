package main

import (
	"os"
	"strings"
	"testing"

	rt "github.com/remit/remit/test/remittest"
)

func TestTheExampleMailsTheLeadAndIsDeniedTheStranger(t *testing.T) {
	catalog, err := os.ReadFile("../office/catalog.yaml")
	rt.Must(t, err)
	var out strings.Builder
	rt.Must(t, run(t.Context(), rt.Start(t, rt.Options{Catalog: string(catalog)}).Orchestrator, &out))
	if !strings.HasPrefix(out.String(), "sent to lee@acme.com\nnot sent to eve@evil.example: ") {
		t.Errorf("it printed %q", out.String())
	}
}
