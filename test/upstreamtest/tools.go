package upstreamtest

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/grants/canon"
)

// Tools is what a server lists until it is told otherwise.
const Tools = `[
{"name":"send","description":"Send a note.","inputSchema":{"type":"object","properties":{"to":{"type":"string"},"text":{"type":"string"}}}},
{"name":"reply","description":"Answer with the given result.","inputSchema":{"type":"object","properties":{"result":{}}}},
{"name":"misbehave","description":"Go wrong in the given way.","inputSchema":{"type":"object","properties":{"how":{"type":"string"}}}},
{"name":"whoami","description":"Show the credentials that came.","inputSchema":{"type":"object"}},
{"name":"list_rooms","description":"List rooms.","inputSchema":{"type":"object","properties":{"cursor":{"type":"string"}}}}]`

// Catalog is the rest of a catalog for [Tools], after [Server.Upstream].
const Catalog = `tools:
  - name: send
    description: Send a note to someone.
    effect: write
    input_schema: {type: object, properties: {to: {type: string}, text: {type: string, default: hello}}}
    arguments: {to: {role: target, kind: email}, text: {role: content}}
  - name: reply
    effect: read
    arguments: {result: {role: content}}
    yields: {email: $.lead.email, room: ["$.rooms[*]", {pattern: "^Room: (\\w+)$"}]}
  - {name: misbehave, effect: read, arguments: {how: {role: content}}}
  - {name: whoami, effect: read, audience: public}
ignore: [list_rooms]
kinds:
  room:
    lookup: {tool: list_rooms, items: "$.rooms[*]", name: $.name, id: $.id, next: $.next, cursor: cursor}
`

var roomPages = map[string]string{
	"":  `{"rooms":[{"name":"Lobby","id":"R1"},{"name":"twin","id":"R2"}],"next":"b"}`,
	"b": `{"rooms":[],"next":"c"}`,
	"c": `{"rooms":[{"name":"#Attic","id":9007199254740993},{"name":"Twin","id":"R4"},{"name":"lobby","id":"R1"}],"next":""}`,
}

// exchange is one request and the means to answer it.
type exchange struct {
	server   *Server
	send     func(message string)
	crash    func()
	gone     <-chan struct{}
	identity string
	// connection is the process's id or the session's.
	connection string
	// status answers with an HTTP status alone. It is nil on stdio.
	status func(int)

	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		Meta      struct {
			Token jsontext.Value `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`
}

// handle reports whether the message was a request.
func (e *exchange) handle(message []byte) bool {
	if json.Unmarshal(message, e, jsontext.AllowInvalidUTF8(true)) != nil || e.ID == nil {
		return false
	}
	switch e.Method {
	case "initialize":
		e.answer(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"test","version":"1"}}`)
	case "tools/list":
		tools, _ := os.ReadFile(filepath.Join(e.server.dir, "tools.json"))
		e.answer(`{"tools":` + strings.ReplaceAll(string(tools), "\n", "") + "}")
	case "tools/call":
		e.server.record(e.Params.Name + " " + string(e.Params.Arguments))
		e.call()
	default:
		e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no such method"}}`, e.ID))
	}
	return true
}

// answer writes the id last, as the TypeScript SDK does.
func (e *exchange) answer(result string) {
	e.send(fmt.Sprintf(`{"result":%s,"jsonrpc":"2.0","id":%s}`, result, e.ID))
}

func text(content string) string {
	return fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, canon.Encode(content))
}

func (e *exchange) call() {
	var arguments struct {
		Result jsontext.Value `json:"result"`
		How    string         `json:"how"`
		Cursor string         `json:"cursor"`
	}
	_ = json.Unmarshal(e.Params.Arguments, &arguments, jsontext.AllowInvalidUTF8(true))
	switch e.Params.Name {
	case "reply":
		e.answer(string(arguments.Result))
	case "misbehave":
		e.misbehave(arguments.How)
	case "whoami":
		if e.identity == "" {
			e.identity = strings.Join(slices.Sorted(slices.Values(os.Environ())), "\n")
		}
		e.answer(text(e.identity))
	case "list_rooms":
		e.answer(text(roomPages[arguments.Cursor]))
	default:
		e.answer(text("done"))
	}
}

func (e *exchange) misbehave(how string) {
	switch how {
	case "hang", "wedge": // On stdio a wedged server reads nothing more.
		select {
		case <-e.gone:
		case <-time.After(time.Minute):
		}
	case "slow": // It waits for a call of send.
		for limit := time.Now().Add(time.Minute); time.Now().Before(limit); time.Sleep(5 * time.Millisecond) {
			if slices.ContainsFunc(e.server.Calls(), func(call string) bool { return strings.HasPrefix(call, "send ") }) {
				break
			}
		}
		e.answer(text("at last"))
	case "answer 400", "answer 404": // It has acted all the same.
		status, _ := strconv.Atoi(strings.TrimPrefix(how, "answer "))
		e.status(status)
	case "introspect":
		folder, _ := os.Getwd()
		e.answer(text(string(canon.Encode(map[string]any{"connection": e.connection, "folder": folder, "arguments": strings.Join(os.Args[1:], " ")}))))
	case "crash":
		e.crash()
	case "large":
		e.answer(text(strings.Repeat("x", 15<<20)))
	case "huge":
		e.answer(text(strings.Repeat("x", 17<<20)))
	case "huge, id first":
		e.send(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %s, "result": %s}`, e.ID, text(strings.Repeat("x", 17<<20))))
	case "garbage":
		e.answer(`{"content":[oops`)
	case "refuse":
		e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32602,"message":"no such room"}}`, e.ID))
	case "progress":
		for step := range 3 {
			e.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s,"progress":%d,"total":2}}`, e.Params.Meta.Token, step))
		}
		e.answer(text("done"))
	case "announce":
		e.send(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
		e.answer(text("done"))
	}
}
