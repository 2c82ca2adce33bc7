package catalog

// OAuth says how Remit gets tokens for a server. With no field set, each user signs in,
// and Remit finds the authorization server and registers with it by itself.
type OAuth struct {
	// ClientID names a client that the operator has registered with the service.
	ClientID string `json:"client_id,omitempty"`
	// ClientSecretEnv names the variable that holds that client's secret.
	ClientSecretEnv string `json:"client_secret_env,omitempty"`
	// Scopes are asked for in place of those that the server names.
	Scopes []string `json:"scopes,omitempty"`
	// ClientCredentials has the client act as itself for all users, so that nobody signs in.
	ClientCredentials bool `json:"client_credentials,omitzero"`
}
