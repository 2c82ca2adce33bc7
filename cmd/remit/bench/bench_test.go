package bench

import (
	"fmt"
	"path/filepath"
	"testing"

	rt "github.com/remit/remit/cmd/remit/remittest"
)

// stored is the number of tasks that hold 100,000 tuples.
const stored = 20_000

func BenchmarkSingleBinary(b *testing.B) {
	ours := startRemit(b, rt.Options{}, stored, fivePermissions)
	theirs := startStock(b, "sqlite", "file:"+filepath.Join(b.TempDir(), "openfga.db"), stored)
	for _, callers := range []int{1, 16} {
		b.Run(fmt.Sprint("check/callers=", callers), func(b *testing.B) { compare(b, callers, ours.checks(), theirs.checks()) })
	}
	for _, callers := range []int{1, 16} {
		b.Run(fmt.Sprint("create-and-end/callers=", callers), func(b *testing.B) { compare(b, callers, ours.lives(), theirs.lives()) })
	}
}
