package task

import "time"

// AccountState is how a user's account with a server stands.
type AccountState string

// The states of an account.
const (
	AccountConnected    AccountState = "connected"
	AccountNotConnected AccountState = "not_connected"
	// AccountExpired is an account whose sign-in the provider has ended.
	AccountExpired AccountState = "expired"
	// AccountNeedsScopes is an account that works, but whose server has asked for more access.
	AccountNeedsScopes AccountState = "needs_scopes"
	// AccountLocked is an account whose key Remit lacks.
	AccountLocked AccountState = "locked"
	// AccountUnused is an account whose catalog is gone. It can only be disconnected.
	AccountUnused AccountState = "unused"
)

// Account is a user's account with a server, as that user sees it.
type Account struct {
	Name  string       `json:"name"`
	User  string       `json:"user"`
	State AccountState `json:"state"`
	// ConnectedAt is when the user signed in.
	ConnectedAt time.Time `json:"connected_at,omitzero"`
	Scopes      []string  `json:"scopes,omitempty"`
	// CallbackPort is the port on which a command must take the provider's answer, or 0 for any.
	CallbackPort int `json:"callback_port,omitzero"`
}

// SignInRequest begins to connect an account.
type SignInRequest struct {
	RedirectURI string `json:"redirect_uri"`
}

// SignInLink is where a person goes to sign in.
type SignInLink struct {
	URL string `json:"url"`
}

// SignInAnswer holds the query with which a provider sent the browser back.
type SignInAnswer struct {
	Query string `json:"query"`
}

// Disconnection says how an account was disconnected.
type Disconnection struct {
	Name string `json:"name"`
	// Revoked is set when the provider has ended the tokens too. Otherwise Reason says why it has not.
	Revoked bool   `json:"revoked"`
	Reason  string `json:"reason,omitempty"`
}
