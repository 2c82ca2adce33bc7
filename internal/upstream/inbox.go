package upstream

import (
	"crypto/rand"
	"encoding/json/v2"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Progress is a server's report on a running call.
type Progress struct {
	Done    float64 `json:"progress"`
	Total   float64 `json:"total"`
	Message string  `json:"message"`
	Token   string  `json:"progressToken"`
}

// inbox handles the requests and notifications that a server sends to Remit.
type inbox struct {
	// toolsChanged is called when the server announces a change. It must not block.
	toolsChanged func()
	// watchers holds a func(Progress) for the progress token of each running call.
	watchers sync.Map
}

// watchProgress gives a new progress token, whose reports go to the watcher until stop is called.
func (in *inbox) watchProgress(watcher func(Progress)) (token string, stop func()) {
	token = rand.Text()
	in.watchers.Store(token, watcher)
	return token, func() { in.watchers.Delete(token) }
}

// receive runs on the goroutine that read the message, so that a call's progress is
// delivered before its result.
func (in *inbox) receive(from transport, req *jsonrpc.Request) {
	switch {
	case req.IsCall():
		sendInBackground(from, responseTo(req))
	case req.Method == "notifications/tools/list_changed":
		in.toolsChanged()
	case req.Method == "notifications/progress":
		in.deliverProgress(req.Params)
	}
}

func (in *inbox) deliverProgress(params []byte) {
	var report Progress
	if err := json.Unmarshal(params, &report, lenient); err != nil {
		return
	}
	if watcher, found := in.watchers.Load(report.Token); found {
		watcher.(func(Progress))(report)
	}
}

// responseTo answers a ping and refuses everything else. A server may not ask for a model,
// a person or our roots, because nothing would check such a request.
func responseTo(req *jsonrpc.Request) *jsonrpc.Response {
	if req.Method == "ping" {
		return &jsonrpc.Response{ID: req.ID, Result: []byte("{}")}
	}
	return &jsonrpc.Response{ID: req.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Remit does not support this method"}}
}
