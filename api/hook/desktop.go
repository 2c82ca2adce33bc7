package hook

import (
	"context"
	"html"
	"os/exec"
	"runtime"
	"time"
)

const (
	noticeTitle = "Remit needs your approval"
	noticeLimit = 3 * time.Second
)

// notifyDesktop shows a notice with the desktop's own program. The text may be an agent's, so it is only ever an argument.
func notifyDesktop(ctx context.Context, text, link string) bool {
	ctx, cancel := context.WithTimeout(ctx, noticeLimit)
	defer cancel()
	body := link + "\n" + text
	// Some desktops read a notice's body as markup.
	command := exec.CommandContext(ctx, "notify-send", "--app-name=Remit", "--", noticeTitle, html.EscapeString(body))
	if runtime.GOOS == "darwin" {
		command = exec.CommandContext(ctx, "osascript", "-e", "on run argv", "-e",
			"display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", noticeTitle, body)
	}
	return command.Run() == nil
}
