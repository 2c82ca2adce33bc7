package approvals

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
)

// maxMessage leaves room for an escalation of the largest call, whose targets
// an event shows several times.
const maxMessage = 64 << 20

// Server is a NATS server with JetStream in this process. It takes the broker's
// own tokens, and gives each role only its subjects.
type Server struct {
	nats   *server.Server
	broker *broker.Broker
	// secret is the token of the broker's own connection.
	secret string
	log    serverLog
	// clients holds the principal of each connection, by its id.
	clients sync.Map
}

// Embed starts a server that listens on an address and stores its stream in dir.
// It speaks TLS unless tlsConfig is nil.
func Embed(b *broker.Broker, listen, dir string, tlsConfig *tls.Config, log *slog.Logger) (*Server, error) {
	host, portText, _ := net.SplitHostPort(listen)
	port, err := strconv.Atoi(portText)
	if err != nil {
		return nil, fmt.Errorf("NATS cannot listen on %q: give a host and a port", listen)
	}
	if port == 0 {
		port = server.RANDOM_PORT
	}
	s := &Server{broker: b, secret: rand.Text(), log: serverLog{log, make(chan string, 1)}}
	s.nats, err = server.NewServer(&server.Options{
		ServerName: "remit", Host: host, Port: port, NoSigs: true, MaxPayload: maxMessage, MaxPending: 2 * maxMessage,
		JetStream: true, StoreDir: dir, CustomClientAuthentication: s, TLSConfig: tlsConfig, TLSTimeout: 5,
	})
	if err != nil {
		return nil, fmt.Errorf("start NATS: %w", err)
	}
	s.nats.SetLogger(s.log, false, false)
	s.nats.Start()
	select {
	case cause := <-s.log.fatal:
		err = errors.New(cause)
	default:
		if !s.nats.ReadyForConnections(10 * time.Second) {
			err = errors.New("it did not become ready")
		}
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("start NATS on %s: %w", listen, err)
	}
	return s, nil
}

// URL is where clients connect.
func (s *Server) URL() string { return s.nats.ClientURL() }

// Connect gives the broker's own connection, the only one that may publish
// events or read verdicts.
func (s *Server) Connect() (*nats.Conn, error) {
	return nats.Connect("", nats.InProcessServer(s.nats), nats.Token(s.secret), brokerOptions)
}

// Run drops each connection whose token has expired or been withdrawn, until the context ends.
func (s *Server) Run(ctx context.Context) error {
	ticks := time.Tick(time.Second)
	for {
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
		s.clients.Range(func(id, p any) bool {
			if !s.broker.StillHolds(p.(auth.Principal)) {
				_ = s.nats.DisconnectClientByID(id.(uint64)) // This fails only if the client has left already.
			}
			if s.nats.GetClient(id.(uint64)) == nil {
				s.clients.Delete(id)
			}
			return true
		})
	}
}

// Close stops the server.
func (s *Server) Close() {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
}

// Check implements server.Authentication.
func (s *Server) Check(client server.ClientAuthentication) bool {
	token := client.GetOpts().Token
	if subtle.ConstantTimeCompare([]byte(token), []byte(s.secret)) == 1 {
		return true
	}
	p, err := s.broker.Authenticate(auth.From(context.Background(), client.RemoteAddress()), token)
	if err != nil || p.TaskID != "" {
		return false
	}
	s.clients.Store(client.GetID(), p)
	publish, subscribe := allowedSubjects(p)
	client.RegisterUser(&server.User{Username: p.ID(), Permissions: &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: publish},
		Subscribe: &server.SubjectPermission{Allow: subscribe},
	}})
	return true
}

// allowedSubjects gives the subjects that a principal may use. Anyone may send a verdict,
// because a verdict is judged by the token in its own header.
func allowedSubjects(p auth.Principal) (publish, subscribe []string) {
	publish = []string{Decisions}
	subscribe = []string{Inbox(p.Name) + ".>"}
	switch p.Role {
	case auth.Approver:
		subscribe = append(subscribe, EventSubject(p.Name, ">"))
	case auth.Admin:
		subscribe = append(subscribe, eventPrefix+">")
	case auth.Observer:
		subscribe = []string{eventPrefix + ">", inboxPrefix + ">"}
		publish = append(publish, "$JS.API.INFO", "$JS.API.STREAM.NAMES", "$JS.API.STREAM.LIST", "$JS.API.STREAM.INFO."+Stream,
			"$JS.API.CONSUMER.>", "$JS.ACK.>", "$JS.FC.>")
	}
	return publish, subscribe
}

// serverLog passes on the server's errors, and keeps the one that stops its start.
type serverLog struct {
	log   *slog.Logger
	fatal chan string
}

func (l serverLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Sprintf(format, args...):
	default:
	}
}

func (l serverLog) Errorf(format string, args ...any) {
	l.log.Warn("NATS", "error", fmt.Sprintf(format, args...))
}
func (serverLog) Warnf(string, ...any)   {}
func (serverLog) Noticef(string, ...any) {}
func (serverLog) Debugf(string, ...any)  {}
func (serverLog) Tracef(string, ...any)  {}
