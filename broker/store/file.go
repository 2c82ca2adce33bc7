package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// File is the SQLite database's name in the data folder.
const File = "remit.db"

// Logs names the files that SQLite keeps beside a database. They may hold its
// latest commits, and SQLite applies them to whichever file has that name.
func Logs(database string) []string {
	return []string{database + "-wal", database + "-shm", database + "-journal"}
}

// ErrDamaged says that a SQLite database is lost, in whole or in part.
var ErrDamaged = errors.New("the record is damaged")

// openFile opens a database that holds a record. The error is [fs.ErrNotExist] when
// there is no trace of one. Options are the query of a SQLite URI.
func openFile(ctx context.Context, path, options string) (*sql.DB, error) {
	if err := checkFile(path); err != nil {
		return nil, err
	}
	db, err := connect(path, options)
	if err != nil {
		return nil, err
	}
	if err := checkSchema(ctx, db, path); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func connect(path, options string) (*sql.DB, error) {
	return sql.Open("sqlite", "file:"+url.PathEscape(path)+"?_pragma=busy_timeout(5000)&"+options)
}

// In a SQLite file's header, the byte at journalModeOffset is walMode if the
// database writes to a -wal file.
const headerSize, journalModeOffset, walMode = 100, 18, 2

// checkFile looks for signs of damage, and must run before SQLite opens the file. SQLite takes
// a missing or empty file for a new database, and deletes the log beside it, which may be all that is left.
func checkFile(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		for _, log := range Logs(path) {
			if holdsData(log) {
				return fmt.Errorf("%w: %s is missing, but its log %s is there", ErrDamaged, path, filepath.Base(log))
			}
		}
	}
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, headerSize))
	switch {
	case err != nil:
		return err
	case len(header) < headerSize:
		return fmt.Errorf("%w: %s has been cut to %d bytes", ErrDamaged, path, len(header))
	case header[journalModeOffset] != walMode && holdsData(path+"-wal"):
		// A backup is not in WAL mode. This happens when one is copied in by hand beside an old log.
		return fmt.Errorf("%w: %s-wal is the log of another database than the one beside it", ErrDamaged, path)
	}
	return nil
}

func holdsData(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

// checkSchema refuses a database with no tables. [createFile] never leaves such a
// database, so this one must have lost the log that held its tables.
func checkSchema(ctx context.Context, db *sql.DB, path string) error {
	var hasTables bool
	err := db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'tasks')").Scan(&hasTables)
	cause, fromSQLite := errors.AsType[*driver.Error](err)
	switch {
	case fromSQLite && (cause.Code() == codes.SQLITE_CORRUPT || cause.Code() == codes.SQLITE_NOTADB):
		return fmt.Errorf("%w: %s: %w", ErrDamaged, path, err)
	case err != nil:
		return fmt.Errorf("open %s: %w", path, err)
	case !hasTables:
		return fmt.Errorf("%w: %s has no tables; they may be in a %s-wal that was left behind", ErrDamaged, path, File)
	}
	return nil
}

// createFile makes a database with its tables and no rows.
func createFile(ctx context.Context, path string) error {
	return writeWhole(path, func(temporary string) error {
		db, err := connect(temporary, "")
		if err != nil {
			return err
		}
		defer db.Close()
		return sqliteDialect.migrate(ctx, db)
	})
}

// Copy copies the SQLite database in one folder, as it stands at one moment, into
// an empty folder. A service may be using it.
func Copy(ctx context.Context, from, to string) error {
	db, err := openFile(ctx, filepath.Join(from, File), "mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	return writeWhole(filepath.Join(to, File), func(temporary string) error {
		if _, err := db.ExecContext(ctx, "VACUUM INTO $1", temporary); err != nil {
			return fmt.Errorf("copy the database in %s: %w", from, err)
		}
		return nil
	})
}

// writeWhole has fill write a temporary file, so that path appears whole or not at all.
func writeWhole(path string, fill func(temporary string) error) error {
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // It does nothing after the rename.
	if err := fill(pending.Name()); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
