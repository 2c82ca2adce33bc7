package approvals

import (
	"cmp"
	"time"

	"github.com/nats-io/nats.go"
)

// ownConnection never gives up, and keeps nothing to send later: SQL has it all.
func ownConnection(o *nats.Options) error {
	o.Name, o.InboxPrefix, o.MaxReconnect, o.ReconnectBufSize = "remit", brokerInbox, -1, -1
	o.RetryOnFailedConnect, o.IgnoreAuthErrorAbort, o.ReconnectWait, o.PingInterval = true, true, time.Second, 5*time.Second
	return nil
}

// External says how to reach a NATS that someone else runs. Empty fields are not used.
type External struct {
	URL                   string
	Token, User, Password string
	CredentialsFile       string
	// CAFile vouches for the server, and CertFile and KeyFile for Remit.
	CAFile, CertFile, KeyFile string
}

// Connect gives the broker's connection. While the server is down it keeps trying,
// and tells trouble why.
func (e External) Connect(trouble func(error)) (*nats.Conn, error) {
	options := []nats.Option{ownConnection, nats.Token(e.Token), nats.UserInfo(e.User, e.Password),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { trouble(err) }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { trouble(err) })}
	if e.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(e.CredentialsFile))
	}
	if e.CAFile != "" {
		options = append(options, nats.RootCAs(e.CAFile))
	}
	if cmp.Or(e.CertFile, e.KeyFile) != "" {
		options = append(options, nats.ClientCert(e.CertFile, e.KeyFile))
	}
	return nats.Connect(e.URL, options...)
}

// Conn is a connection to NATS.
type Conn = nats.Conn
