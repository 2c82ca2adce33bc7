package upstream

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

// watchdogScript waits for a line from Remit, and then kills its process group. When Remit has
// died instead, it first gives the group a second to exit. A launcher may have moved the server to
// another group, so where there is /proc it also kills whatever reads the server's input, which is file 3.
const watchdogScript = `trap '' HUP INT TERM
read -r _ || { kill -s TERM 0; sleep 1; }
for input in /proc/[0-9]*/fd/0; do
	if [ "$input" -ef /proc/$$/fd/3 ]; then
		pid=${input#/proc/}; pid=${pid%%/*}
		strays="$strays -$pid $pid"
	fi
done
kill -s KILL -- $strays 0`

// watchdog leads a server's process group, and kills it when Remit ends in any way. Linux's signal
// on a parent's death would not do: it misses a launcher's children, and macOS has none.
type watchdog struct {
	cmd *exec.Cmd
	// lifeline is the script's input. The kernel closes it when Remit dies.
	lifeline io.WriteCloser
}

func startWatchdog(serverInput *os.File) (*watchdog, error) {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "remit-watchdog")
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.Dir = "/"
	cmd.ExtraFiles = []*os.File{serverInput}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &watchdog{cmd, lifeline}, cmd.Start()
}

// release has the watchdog kill its group now, and waits for that.
func (w *watchdog) release() {
	_, _ = io.WriteString(w.lifeline, "\n") // One that has been killed cannot read, and stop kills the group too.
	_ = w.cmd.Wait()
}
