package channeltest

import (
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	rt "github.com/remit/remit/test/remittest"
)

// Team is the id of the stand-in's workspace.
const Team = "T0ACME"

const botToken, appToken = "xoxb-stand-in", "xapp-stand-in"

type object = map[string]any

// members gives the workspace's member ids by address.
var members = map[string]string{"cara@acme.com": "UCARA", "dan@acme.com": "UDAN", "eve@other.com": "UEVE"}

// Slack serves the Web API's methods that Remit calls, and Socket Mode. It refuses a message beyond Block Kit's limits.
type Slack struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	messages []Message
	whispers []Message
	sockets  []*websocket.Conn
	// acked says, for each envelope that was sent, whether it has been acknowledged.
	acked map[string]bool
	down  bool
}

// NewSlack starts a workspace, and sets the variables of its tokens.
func NewSlack(t *testing.T) *Slack {
	t.Setenv("SLACK_BOT_TOKEN", botToken)
	t.Setenv("SLACK_APP_TOKEN", appToken)
	s := &Slack{t: t, acked: map[string]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/api/{method}", s.serveMethod)
	mux.HandleFunc("/socket", s.serveSocket)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// Config is the workspace's line of remit.yaml, with a map of users.
func (s *Slack) Config(users string) string {
	return fmt.Sprintf("slack: {bot_token_env: SLACK_BOT_TOKEN, app_token_env: SLACK_APP_TOKEN, api_url: %q, users: %s}\n", s.url+"/api", users)
}

// SetDown makes the methods that write messages fail, or work again.
func (s *Slack) SetDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

func (s *Slack) serveMethod(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply, refusal := s.call(r.PathValue("method"), r)
	if refusal != "" {
		reply = object{"error": refusal}
	}
	reply["ok"] = refusal == ""
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, reply) // The caller may have been killed.
}

func (s *Slack) call(method string, r *http.Request) (reply object, refusal string) {
	token := botToken
	if method == "apps.connections.open" {
		token = appToken
	}
	if r.FormValue("token") != token && r.Header.Get("Authorization") != "Bearer "+token {
		return nil, "invalid_auth"
	}
	switch method {
	case "auth.test":
		return object{"team_id": Team}, ""
	case "apps.connections.open":
		return object{"url": "ws" + strings.TrimPrefix(s.url, "http") + "/socket"}, ""
	case "users.info":
		return object{"user": object{"id": r.FormValue("user")}}, ""
	case "users.lookupByEmail":
		if id, found := members[r.FormValue("email")]; found {
			return object{"user": object{"id": id}}, ""
		}
		return nil, "users_not_found"
	default:
		return s.write(method, r)
	}
}

func (s *Slack) write(method string, r *http.Request) (reply object, refusal string) {
	if s.down {
		return nil, "service_unavailable"
	}
	m, err := readMessage(r)
	if err != nil {
		s.t.Errorf("%s: %v", method, err)
		return nil, "invalid_blocks"
	}
	switch method {
	case "chat.postMessage":
		m.To, m.ts = r.FormValue("channel"), fmt.Sprintf("1.%06d", len(s.messages))
		s.messages = append(s.messages, m)
	case "chat.postEphemeral":
		m.To = r.FormValue("user")
		s.whispers = append(s.whispers, m)
	case "chat.update":
		i := slices.IndexFunc(s.messages, func(old Message) bool { return old.ts == r.FormValue("ts") && old.channel() == r.FormValue("channel") })
		if i < 0 {
			return nil, "message_not_found"
		}
		m.To, m.ts = s.messages[i].To, s.messages[i].ts
		s.messages[i] = m
	default:
		return nil, "unknown_method"
	}
	return object{"channel": m.channel(), "ts": m.ts}, ""
}

func (s *Slack) serveSocket(w http.ResponseWriter, r *http.Request) {
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	err = socket.WriteJSON(object{"type": "hello"})
	s.mu.Lock()
	s.sockets = append(s.sockets, socket)
	s.mu.Unlock()
	for err == nil {
		var ack struct {
			ID string `json:"envelope_id"`
		}
		if err = socket.ReadJSON(&ack); err == nil {
			s.mu.Lock()
			s.acked[ack.ID] = true
			s.mu.Unlock()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sockets = slices.DeleteFunc(s.sockets, func(other *websocket.Conn) bool { return other == socket })
}

// Connections counts the open sockets.
func (s *Slack) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.sockets)
}

// About gives the messages about an approval, as they are now.
func (s *Slack) About(approvalID string) []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.messages), func(m Message) bool { return !strings.Contains(m.Raw, approvalID) })
}

// Await gives the first message about an approval, once it holds some text.
func (s *Slack) Await(approvalID, text string) (m Message) {
	s.t.Helper()
	rt.Eventually(s.t, "Slack shows "+text, func() bool {
		if about := s.About(approvalID); len(about) > 0 {
			m = about[0]
		}
		return m.To != "" && strings.Contains(m.Text(), text)
	})
	return m
}

// Whispers gives the messages that only one member was shown.
func (s *Slack) Whispers() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.whispers)
}

// Send gives a click to the next connection in turn, and waits until it is acknowledged.
func (s *Slack) Send(click Click) {
	s.t.Helper()
	var id string
	rt.Eventually(s.t, "the app is connected", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.sockets) == 0 {
			return false
		}
		id = fmt.Sprint("envelope-", len(s.acked))
		s.acked[id] = false
		return s.sockets[len(s.acked)%len(s.sockets)].WriteJSON(object{"type": "interactive", "envelope_id": id, "payload": click.payload()}) == nil
	})
	rt.Eventually(s.t, "the click is acknowledged", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.acked[id]
	})
}
