package hookclient

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/remit/remit/internal/display"
)

// maxReason bounds what a host is given to show.
const maxReason = 1000

// startService runs `remit service start`, which has the whole program to read the config with.
// With renew, that also replaces a service that is outdated.
func startService(config string, renew bool) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	said, saying, err := os.Pipe()
	if err != nil {
		return err
	}
	defer said.Close()
	args := []string{program, "service", "start", "--config", config, fmt.Sprint("--renew=", renew)}
	process, err := os.StartProcess(program, args, &os.ProcAttr{Files: []*os.File{nil, saying, saying}})
	saying.Close()
	if err != nil {
		return err
	}
	output, _ := io.ReadAll(said) // Its status tells whether it worked.
	state, err := process.Wait()
	if err != nil || state.Success() {
		return err
	}
	return errors.New(cmp.Or(strings.ReplaceAll(string(output), "remit: ", ""), "starting the service ended with "+state.String()))
}

// oneLine makes a reason safe to show.
func oneLine(reason string) string {
	return display.Visible(display.Clip(strings.Join(strings.Fields(reason), " "), maxReason))
}
