package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"github.com/remit/remit/broker/accounts"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/oauth"
)

// browserReturn is the address on this machine to which a provider sends the browser back. A link
// that is opened on another machine cannot reach it, so a forwarded link connects nothing.
type browserReturn struct {
	listener net.Listener
	url      string
}

// listenForBrowser takes any free port for 0. A fixed port is named with localhost, as the clients
// that people have registered for other MCP hosts expect.
func listenForBrowser(port int) (*browserReturn, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("the provider's answer cannot be awaited: %w", err)
	}
	host := listener.Addr().String()
	if port != 0 {
		host = net.JoinHostPort("localhost", strconv.Itoa(port))
	}
	return &browserReturn{listener, "http://" + host + oauth.LoopbackPath}, nil
}

func (b *browserReturn) close() { b.listener.Close() }

// visit sends the person to a link, and gives the query with which their browser comes back.
func (b *browserReturn) visit(ctx context.Context, name, link string) (url.Values, error) {
	parsed, err := url.Parse(link)
	if err != nil || !catalog.IsSecure(link) {
		return nil, errors.New("the sign-in link is not an https URL")
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{Handler: takeAnswer(parsed.Query().Get("state"), answers), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(b.listener) //nolint:errcheck // It ends when it is shut down.
	defer func() {
		grace, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = server.Shutdown(grace) // This only lets the browser's page arrive.
	}()
	note("To connect %s, sign in with a browser on this machine:", name)
	note("  %s", link)
	openBrowser(link)
	select {
	case answer := <-answers:
		return answer, nil
	case <-time.After(accounts.SignInLength):
		return nil, fmt.Errorf("nobody signed in to %s within %s", name, accounts.SignInLength)
	case <-ctx.Done():
		return nil, fmt.Errorf("the sign-in to %s was interrupted", name)
	}
}

// takeAnswer passes on the first answer with the sign-in's state. Any other request changes nothing.
func takeAnswer(state string, answers chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != oauth.LoopbackPath || r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the sign-in that Remit is waiting for.", http.StatusBadRequest)
			return
		}
		select {
		case answers <- r.URL.Query():
		default:
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, "Remit has the answer. Close this tab, and go back to the terminal.")
	}
}

// openBrowser runs $BROWSER, or else the system's opener. The link stands for %s, or comes
// last. A failure is not reported, since the link has been printed.
func openBrowser(link string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	command := cmp.Or(os.Getenv("BROWSER"), opener)
	words, err := shellwords.Parse(command)
	if err != nil || len(words) == 0 {
		return
	}
	if !strings.Contains(command, "%s") {
		words = append(words, "%s")
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "%s", link)
	}
	if browser := exec.Command(words[0], words[1:]...); browser.Start() == nil {
		go browser.Wait() //nolint:errcheck // See above.
	}
}
