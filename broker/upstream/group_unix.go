//go:build unix

package upstream

import (
	"os/exec"
	"syscall"
)

// ownGroup lets the server that a launcher such as npx starts be killed with it.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
