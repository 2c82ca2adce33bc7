// Package ondemand starts the local service when a hook or a command needs it, and stops it.
package ondemand

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hookclient"
	"github.com/remit/remit/internal/service"
)

const (
	// patience leaves a plan its minute within a hook's deadline.
	patience = 45 * time.Second
	// pollInterval is how often another process is looked at.
	pollInterval = 20 * time.Millisecond
)

// Start returns once a service listens in the config's data folder, and starts one if none does. Of those
// that race, one starts it. With renew, a service that was started on demand is replaced if it is outdated.
func Start(ctx context.Context, c *config.Config, renew bool) error {
	if c.Hooks == nil {
		return fmt.Errorf("%s has no `hooks`; run `remit setup HOST`", c.Path())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the service did not start in %v; see %s", patience, LogFile(c)))
	defer cancel()
	link, unlock, err := takeTurn(ctx, c)
	if err != nil {
		return err
	}
	defer unlock()
	// The link still leads to the old folder when the config has named another since.
	if link.IsOutdated(c.Path()) && (renew || !hookclient.IsSameFile(string(link), c.DataDir)) {
		if _, err := stop(ctx, link); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(c.DataDir, 0o700); err != nil {
		return err
	}
	if err := c.HookFolder().RequirePrivate(); err != nil {
		return err
	}
	if err := renameio.Symlink(string(c.HookFolder()), string(link)); err != nil {
		return err
	}
	if err := awaitFolder(ctx, c); err != nil || link.IsServed() {
		return err
	}
	return spawn(ctx, c)
}

// takeTurn keeps others from starting or stopping the config's service until unlock is called.
func takeTurn(ctx context.Context, c *config.Config) (link hookclient.Folder, unlock func(), err error) {
	link, err = hookclient.FolderOf(c.Path())
	if err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(filepath.Dir(string(link)), 0o700); err != nil {
		return "", nil, err
	}
	lock := flock.New(string(link) + ".lock")
	if err := poll(ctx, lock.TryLock); err != nil {
		return "", nil, err
	}
	return link, func() { lock.Close() }, nil
}

// awaitFolder waits until the data folder is served or free. A service that is starting or stopping has it meanwhile.
func awaitFolder(ctx context.Context, c *config.Config) error {
	return poll(ctx, func() (bool, error) {
		if c.HookFolder().IsServed() {
			return true, nil
		}
		unlock, locked := service.Lock(c)
		unlock()
		if locked != nil && client.New(c.URL(), "").Ready(ctx) == nil && !c.HookFolder().IsServed() {
			return false, fmt.Errorf("%w, and takes no hooks; restart it", locked)
		}
		return locked == nil, nil
	})
}

// spawn starts the service in a session of its own, so that it outlives the host and its terminal.
func spawn(ctx context.Context, c *config.Config) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := newLog(c)
	if err != nil {
		return err
	}
	defer log.Close()
	serve := exec.Command(program, "serve", "--on-demand", "--config", c.Path())
	serve.Dir, serve.Stdout, serve.Stderr = filepath.Dir(c.Path()), log, log
	serve.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := serve.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- serve.Wait() }()
	return poll(ctx, func() (bool, error) {
		select {
		case status := <-ended:
			return false, fmt.Errorf("the service could not start: %s (see %s)", lastError(c, status), LogFile(c))
		default:
			return c.HookFolder().IsServed(), nil
		}
	})
}

// ErrByHand means that the service was started with `remit serve` or `remit run`.
var ErrByHand = errors.New("the service was started by hand, so stop it where it runs")

// Stop ends the service that was started on demand, and reports whether one was running.
func Stop(ctx context.Context, c *config.Config) (stopped bool, err error) {
	if !c.HookFolder().IsServed() {
		return false, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the service did not stop in %v; see %s", patience, LogFile(c)))
	defer cancel()
	_, unlock, err := takeTurn(ctx, c)
	if err != nil {
		return false, err
	}
	defer unlock()
	return stop(ctx, c.HookFolder())
}

func stop(ctx context.Context, folder hookclient.Folder) (stopped bool, err error) {
	// A card that a crash left behind may name any process by now.
	if !folder.IsServed() {
		return false, nil
	}
	card, found := folder.Card()
	if !found {
		return false, ErrByHand
	}
	if err := syscall.Kill(card.PID, syscall.SIGTERM); err != nil {
		return false, fmt.Errorf("stop process %d: %w", card.PID, err)
	}
	return true, poll(ctx, func() (bool, error) {
		now, _ := folder.Card() // A service takes its card away when all else is closed.
		return now.PID != card.PID || syscall.Kill(card.PID, 0) != nil, nil
	})
}

// poll asks until the answer is yes or an error.
func poll(ctx context.Context, isDone func() (bool, error)) error {
	for {
		if done, err := isDone(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}
