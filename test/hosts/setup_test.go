//go:build hosts

package hosts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	rt "github.com/remit/remit/test/remittest"
)

func TestNoCallRunsOnceTheProgramIsGone(t *testing.T) {
	eachHost(t, func(t *testing.T, s *scene) {
		s.Guard()
		program := filepath.Join(t.TempDir(), "it's $HOME remit")
		rt.Must(t, os.Symlink(rt.Program(t, "remit"), program))
		setup := exec.Command(program, "setup", s.Name, "--config", s.Config())
		setup.Env = []string{"HOME=" + s.Home}
		rt.Must(t, setup.Run())

		write := s.Write(s.path("second.txt"), "2\n")
		write.Before = func() { rt.Must(t, os.Remove(program)) }
		s.play(s.plansEdits("Write the files."), s.Write(s.path("first.txt"), "1\n"), write)
		s.requireFile("first.txt", "1\n")
		s.requireFile("second.txt", "")
	})
}
