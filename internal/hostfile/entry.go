package hostfile

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
)

// entry is a server as any of the hosts writes it. Each host uses only some of the keys.
type entry struct {
	Type string `json:"type"`
	// A host says either that a server is disabled, or whether it is enabled.
	Disabled bool  `json:"disabled"`
	Enabled  *bool `json:"enabled"`

	Command string   `json:"command"`
	Args    []string `json:"args"`
	// Env has nil for a variable that is to be left unset.
	Env     map[string]*string `json:"env"`
	EnvFile string             `json:"envFile"`
	// EnvVars names the variables that are passed on, each as text or as {"name": …}.
	EnvVars []any  `json:"env_vars"`
	Cwd     string `json:"cwd"`

	URL       string `json:"url"`
	HTTPURL   string `json:"httpUrl"`
	ServerURL string `json:"serverUrl"`

	Headers     map[string]string `json:"headers"`
	HTTPHeaders map[string]string `json:"http_headers"`
	// EnvHeaders and BearerVariable name the variables that hold the values.
	EnvHeaders     map[string]string `json:"env_http_headers"`
	BearerVariable string            `json:"bearer_token_env_var"`
	HeadersHelper  string            `json:"headersHelper"`

	OAuth  client   `json:"oauth"`
	Auth   client   `json:"auth"`
	Scopes []string `json:"scopes"`

	TimeoutMilliseconds float64 `json:"timeout"`
	TimeoutSeconds      float64 `json:"tool_timeout_sec"`

	IncludeTools  []string `json:"includeTools"`
	ExcludeTools  []string `json:"excludeTools"`
	EnabledTools  []string `json:"enabled_tools"`
	DisabledTools []string `json:"disabled_tools"`
}

// client is a preset OAuth client. The hosts write its keys as clientId, client_id and CLIENT_ID.
type client struct {
	ID     string `json:"clientId,case:ignore"`
	Secret string `json:"clientSecret,case:ignore"`
	// Scopes is a list, or one text with spaces between them.
	Scopes any `json:"scopes"`
}

// scalarsAsText takes a number or a boolean where text belongs, as in "PORT": 5432.
var scalarsAsText = json.UnmarshalFromFunc(func(dec *jsontext.Decoder, text *string) error {
	if kind := dec.PeekKind(); kind != '0' && kind != 't' && kind != 'f' {
		return errors.ErrUnsupported
	}
	value, err := dec.ReadValue()
	*text = string(value)
	return err
})
