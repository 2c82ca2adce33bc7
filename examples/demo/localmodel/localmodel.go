// Package localmodel runs a small model under Ollama, for the demo and for
// tests. All that it downloads is kept in the user's cache folder.
package localmodel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gofrs/flock"
)

const (
	// Title is the model's published name.
	Title = "SmolLM2-1.7B-Instruct"
	// Name is what requests call it.
	Name = "smollm2-1.7b-instruct"

	modelfile = "FROM .\nPARAMETER num_ctx 8192\n"
)

// Server is a running Ollama that serves the model.
type Server struct {
	// URL is the base of its OpenAI-compatible API.
	URL string

	ollama string
	env    []string
	stop   func()
}

// Start sets up whatever is missing, saying so on out, and serves the model on loopback.
func Start(ctx context.Context, out io.Writer) (*Server, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(cache, "lock"))
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return nil, err
	}
	defer lock.Close()
	s := &Server{}
	s.ollama, err = findOllama(ctx, cache, out)
	if err != nil {
		return nil, err
	}
	if err := s.serve(ctx, cache); err != nil {
		return nil, err
	}
	if s.run(ctx, cache, "show", Name) != nil {
		err = s.install(ctx, filepath.Join(cache, "download"), out)
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Stop ends the server and its workers.
func (s *Server) Stop() { s.stop() }

func cacheDir() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(base, "remit", "model")
	return dir, os.MkdirAll(dir, 0o755)
}

func findOllama(ctx context.Context, cache string, out io.Writer) (string, error) {
	prefix := filepath.Join(cache, "ollama")
	installed := filepath.Join(prefix, "bin", "ollama")
	for _, candidate := range []string{"ollama", installed} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	for _, installer := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(installer); err != nil {
			continue
		}
		fmt.Fprintf(out, "Installing Ollama from conda-forge (about 80 MB) into %s.\n", prefix)
		text, err := exec.CommandContext(ctx, installer, "create", "--yes", "--quiet", "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", "ollama=*=cpu*").CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%s could not install Ollama: %w\n%s", installer, err, text)
		}
		return installed, nil
	}
	return "", errors.New("the local model needs Ollama: install it from https://ollama.com/download, or install micromamba, " +
		"or set OPENAI_API_KEY or OPENAI_BASE_URL to use a model of your own")
}

func (s *Server) serve(ctx context.Context, cache string) error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	host := free.Addr().String()
	free.Close()
	s.URL = "http://" + host + "/v1"
	s.env = append(os.Environ(), "OLLAMA_HOST="+host, "OLLAMA_MODELS="+filepath.Join(cache, "store"), "OLLAMA_NO_CLOUD=1", "OLLAMA_KEEP_ALIVE=1h")
	log, err := os.Create(filepath.Join(cache, "ollama.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server := exec.Command(s.ollama, "serve")
	server.Env, server.Stdout, server.Stderr = s.env, log, log
	if err := server.Start(); err != nil {
		return err
	}
	s.stop = func() {
		_ = server.Process.Signal(syscall.SIGTERM) // It ends its workers itself.
		_ = server.Wait()
	}
	_, err = backoff.Retry(ctx, func() (any, error) { return nil, s.run(ctx, cache, "list") },
		backoff.WithBackOff(backoff.NewConstantBackOff(200*time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute))
	if err != nil {
		s.Stop()
		return fmt.Errorf("could not start Ollama; see %s: %w", log.Name(), err)
	}
	return nil
}

func (s *Server) run(ctx context.Context, dir string, args ...string) error {
	command := exec.CommandContext(ctx, s.ollama, args...)
	command.Dir, command.Env = dir, s.env
	if text, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("ollama %s: %w: %s", args[0], err, text[max(0, len(text)-500):])
	}
	return nil
}

func (s *Server) install(ctx context.Context, dir string, out io.Writer) error {
	fmt.Fprintf(out, "Downloading %s (3.4 GB, Apache-2.0) from Hugging Face into %s.\n"+
		"This happens once, and needs 12 GB of disk while it is converted.\n", Title, filepath.Dir(dir))
	if err := download(ctx, dir, out); err != nil {
		return err
	}
	fmt.Fprintln(out, "Converting it for Ollama, which takes about a minute.")
	if err := os.WriteFile(filepath.Join(dir, "Modelfile"), []byte(modelfile), 0o644); err != nil {
		return err
	}
	if err := s.run(ctx, dir, "create", Name, "--quantize", "q8_0"); err != nil {
		return err
	}
	return os.RemoveAll(dir)
}
