package bench

import (
	"fmt"
	"os"
	"testing"

	rt "github.com/remit/remit/test/remittest"
)

// stored is the number of tasks that hold 100,000 tuples.
const stored = 20_000

func BenchmarkSingleBinary(b *testing.B) {
	ours := startRemit(b, rt.Options{}, stored, fivePermissions)
	theirs := newStock(b, rt.StartOpenFGA(b), "", stored)
	for _, callers := range []int{1, 16} {
		b.Run(fmt.Sprint("check/callers=", callers), func(b *testing.B) { compare(b, callers, ours.checks(), theirs.checks()) })
	}
	for _, callers := range []int{1, 16} {
		b.Run(fmt.Sprint("create-and-end/callers=", callers), func(b *testing.B) { compare(b, callers, ours.lives(), theirs.lives()) })
	}
}

func onPostgres(b *testing.B, external bool) rt.Options {
	conf := "database: {url: '" + rt.Postgres(b) + "'}\n"
	if external {
		conf += rt.OpenFGA(b).Config()
	}
	return rt.Options{Config: conf}
}

// BenchmarkPostgres has one replica, the database and OpenFGA all on this machine.
func BenchmarkPostgres(b *testing.B) {
	theirs := newStock(b, rt.OpenFGA(b).URL, os.Getenv(rt.OpenFGAKey), stored)
	for _, engine := range []string{"embedded", "external"} {
		b.Run("openfga="+engine, func(b *testing.B) {
			compare(b, 16, startRemit(b, onPostgres(b, engine == "external"), stored, fivePermissions).checks(), theirs.checks())
		})
	}
}
