package ondemand

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/config"
)

// LogFile is the log of the service that was last started on demand.
func LogFile(c *config.Config) string { return filepath.Join(c.DataDir, "service.log") }

// newLog begins a log, and keeps the one before it.
func newLog(c *config.Config) (*os.File, error) {
	_ = os.Rename(LogFile(c), LogFile(c)+".1") // A first start has none.
	return os.OpenFile(LogFile(c), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
}

// lastError gives the error with which the service ended, or else its status.
func lastError(c *config.Config, status error) string {
	log, _ := os.ReadFile(LogFile(c)) // The status will do.
	var said []string
	for line := range strings.Lines(string(log)) {
		if text, isError := strings.CutPrefix(line, "remit: "); isError {
			said = append(said, strings.TrimSpace(text))
		}
	}
	if said == nil {
		return fmt.Sprint(status)
	}
	return strings.Join(said, " ")
}
