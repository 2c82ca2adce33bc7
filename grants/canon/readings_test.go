package canon_test

import (
	"testing"

	"github.com/remit/remit/grants/canon"
)

func FuzzReadings(f *testing.F) {
	for _, text := range []string{`{"result":"[1]"}`, "a,b\n1,2", "- a\n- b", `["{}","x"]`, `"\"\\\"\\\"\""`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		readings := 0
		for reading := range canon.Readings(text) {
			if readings++; readings == 1 && reading != text || readings > len(text)+10 {
				t.Fatalf("reading %d of %q is %v", readings, text, reading)
			}
		}
	})
}
