package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/remit/remit/broker/task"
)

// A task's token is remit.TASK.SECRET.
const taskTokenPrefix = "remit."

// Mint makes the tokens of a new task, and the salt and hashes that are stored in their place.
func (p Principal) Mint(taskID string) (task.Tokens, task.Keys) {
	salt := []byte(rand.Text())
	tokens := p.derive(taskID, salt)
	return tokens, task.Keys{Salt: salt, AgentHash: digest(tokens.Token), EnforcerHash: digest(tokens.EnforcerToken)}
}

// Remint makes a task's tokens again for a repeated request. They derive from
// the creator's own token, so nothing in the database is enough to make them.
func (p Principal) Remint(t *task.Task) (task.Tokens, bool) {
	tokens := p.derive(t.ID, t.Keys.Salt)
	if len(t.Keys.EnforcerHash) == 0 {
		tokens.EnforcerToken = ""
	}
	return tokens, hmac.Equal(digest(tokens.Token), t.Keys.AgentHash)
}

func (p Principal) derive(taskID string, salt []byte) task.Tokens {
	token := func(role Role) string {
		mac := hmac.New(sha256.New, []byte(p.secret()))
		mac.Write(salt)
		mac.Write([]byte(role))
		return taskTokenPrefix + taskID + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
	}
	return task.Tokens{Token: token(Agent), EnforcerToken: token(Enforcer)}
}

// TaskOf gives the task that a token claims to belong to.
func TaskOf(token string) (taskID string, ok bool) {
	rest, prefixed := strings.CutPrefix(token, taskTokenPrefix)
	taskID, _, split := strings.Cut(rest, ".")
	return taskID, prefixed && split
}

// Holder gives the principal that holds one of a task's tokens.
func Holder(t *task.Task, token string) (Principal, error) {
	hash, secret := digest(token), func() string { return token }
	switch {
	case hmac.Equal(hash, t.Keys.AgentHash):
		return Principal{Name: t.Agent, Role: Agent, TaskID: t.ID, secret: secret}, nil
	case hmac.Equal(hash, t.Keys.EnforcerHash):
		return Principal{Name: t.Agent, Role: Enforcer, TaskID: t.ID, secret: secret}, nil
	default:
		return Principal{}, ErrUnknown
	}
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
