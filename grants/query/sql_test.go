package query_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/remit/remit/grants/query"
)

var statements = map[string]string{
	`SELECT priority, COUNT(*) AS n FROM Orders WHERE a = 'it''s, from x' GROUP BY 1, 2 ORDER BY n;`: "[orders]",
	`select * from orders o left join "secrets" s on (o.a = s.a)`:                                    "[orders secrets]",
	`select (select a from secrets), a from (select a from orders) where a in (1, 2.5)`:              "[secrets orders]",
	`select a from orders union select a from secrets`:                                               "[orders secrets]",
	`select * from orders, secrets`:                                                                  "", `select * from (secrets)`: "", `select * from 'secrets'`: "", `select * from main.secrets`: "",
	`select * from orders where a in secrets`: "", `select * from orders as "where", secrets`: "", `select * from [secrets]`: "",
	`select * from orders join orders b on b.order = 1, secrets`: "", `select 1e5from secrets`: "", `select * from/**/secrets`: "",
	"select 1 --'\n from secrets --'": "", `select readfile('.env')`: "", `select * from pragma_table_info('secrets')`: "",
	`select 1; delete from orders`: "", `with orders as (select * from secrets) select * from orders`: "", `select '\'' from secrets --'`: "",
	`select 1) from (secrets`: "", ``: "", `select * from`: "",
}

func TestOnlyAPlainSelectNamesItsTables(t *testing.T) {
	for statement, want := range statements {
		got := ""
		if tables, ok := query.Tables(statement); ok {
			got = fmt.Sprint(tables)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", statement, got, want)
		}
	}
}

// SQLite says which table it misses, and it has only orders.
func FuzzTablesAgreesWithSQLite(f *testing.F) {
	for statement := range statements {
		f.Add(statement)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err == nil {
		db.SetMaxOpenConns(1)
		_, err = db.ExecContext(f.Context(), "CREATE TABLE orders (a, priority)")
	}
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	f.Fuzz(func(t *testing.T, statement string) {
		tables, ok := query.Tables(statement)
		if !ok {
			return
		}
		_, err := db.ExecContext(t.Context(), "EXPLAIN "+statement)
		_, missed, found := strings.Cut(strings.ToLower(fmt.Sprint(err)), "no such table: ")
		missed = strings.TrimSuffix(missed, " (1)")
		// SQLite has the same words for the x of x.*, which reads nothing more.
		if found && !slices.Contains(tables, missed) && !strings.Contains(statement, ".") {
			t.Errorf("%q reads %s, and not only %v", statement, missed, tables)
		}
	})
}
