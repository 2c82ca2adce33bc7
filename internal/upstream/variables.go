package upstream

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/hostfile"
)

// variable gives the value of a variable that the catalog names, or "" if it is not set.
// No other function reads one.
func (s endpoint) variable(name string) string {
	inFile, _ := s.hostSecrets() // The environment may have it. If not, credential gives this error.
	return strings.TrimSpace(cmp.Or(inFile[name], os.Getenv(name)))
}

// hostSecrets reads the values that upstream.secrets_from supplies.
func (s endpoint) hostSecrets() (map[string]string, error) {
	if s.SecretsFrom == nil {
		return nil, nil
	}
	entry, err := hostfile.Find(*s.SecretsFrom)
	return entry.Secrets, err
}

// credential gives the value of a variable that must be set.
func (s endpoint) credential(name string) (string, error) {
	if value := s.variable(name); value != "" {
		return value, nil
	}
	cause := fmt.Errorf("the variable %s is not set", name)
	if _, unread := s.hostSecrets(); unread != nil {
		cause = fmt.Errorf("%w, and upstream.secrets_from cannot supply it: %w", cause, unread)
	}
	return "", &Failure{"Remit has no credential for its server", cause}
}

// expander fills in the variables of an endpoint's settings, and collects their values as secrets.
type expander struct {
	server  endpoint
	secrets secrets
}

func (e *expander) piece(p catalog.Piece) (string, error) {
	if p.Variable == "" {
		return p.Text, nil
	}
	value, err := e.server.credential(p.Variable)
	if err != nil && p.HasDefault {
		return p.Text, nil
	}
	if !slices.Contains(Everyday, p.Variable) {
		e.secrets.add(value)
	}
	return value, err
}

func (e *expander) join(pieces []catalog.Piece) (string, error) {
	var text strings.Builder
	for _, p := range pieces {
		value, err := e.piece(p)
		if err != nil {
			return "", err
		}
		text.WriteString(value)
	}
	return text.String(), nil
}

// entry fills in an entry of env or headers.
func (e *expander) entry(entry string) (name, value string, err error) {
	name, pieces, err := catalog.EntryPieces(entry)
	if err != nil {
		return "", "", err
	}
	value, err = e.join(pieces)
	return name, value, err
}

// words fills in a command. A value stays within its word, whatever it holds.
func (e *expander) words(command []string) (filled []string, err error) {
	for _, word := range command {
		pieces, err := catalog.Pieces(word)
		if err != nil {
			return nil, err
		}
		word, err = e.join(pieces)
		if err != nil {
			return nil, err
		}
		filled = append(filled, word)
	}
	return filled, nil
}
