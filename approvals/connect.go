package approvals

import (
	"cmp"
	"time"

	"github.com/nats-io/nats.go"
)

// brokerOptions sets up the broker's own connection. It reconnects for ever. It buffers
// nothing while it is down, because the events are in SQL and are sent again from there.
func brokerOptions(o *nats.Options) error {
	o.Name = "remit"
	o.InboxPrefix = brokerInbox
	o.MaxReconnect = -1
	o.ReconnectBufSize = -1
	o.RetryOnFailedConnect = true
	o.IgnoreAuthErrorAbort = true
	o.ReconnectWait = time.Second
	o.PingInterval = 5 * time.Second
	return nil
}

// External says how to reach a NATS that someone else runs. Empty fields are not used.
type External struct {
	URL                   string
	Token, User, Password string
	CredentialsFile       string
	// CAFile verifies the server's certificate. CertFile and KeyFile are Remit's client certificate.
	CAFile, CertFile, KeyFile string
}

// Connect gives the broker's connection. While the server is down it keeps trying,
// and passes each failure to onError.
func (e External) Connect(onError func(error)) (*nats.Conn, error) {
	options := []nats.Option{brokerOptions, nats.Token(e.Token), nats.UserInfo(e.User, e.Password),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { onError(err) }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { onError(err) })}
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
