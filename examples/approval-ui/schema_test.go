package main

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/santhosh-tekuri/jsonschema/v5"
	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/api"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const schemaFile = "../../docs/events.schema.json"

var update = flag.Bool("update", false, "copy the API's definitions into the events' schema")

func TestTheSchemasDefinitionsAreTheAPIs(t *testing.T) {
	var described struct {
		Components struct{ Schemas map[string]any }
	}
	var schema struct {
		Rest        jsontext.Value            `json:",embed"`
		Definitions map[string]jsontext.Value `json:"$defs"`
	}
	have, err := os.ReadFile(schemaFile)
	rt.Must(t, cmp.Or(err, json.Unmarshal(have, &schema), yaml.Unmarshal(api.OpenAPI, &described)))
	schema.Definitions = map[string]jsontext.Value{}
	var define func(referrer []byte)
	define = func(referrer []byte) {
		for _, ref := range regexp.MustCompile(`#/\$defs/(\w+)`).FindAllSubmatch(referrer, -1) {
			if name := string(ref[1]); schema.Definitions[name] == nil {
				text, err := json.Marshal(described.Components.Schemas[name], json.Deterministic(true))
				rt.Must(t, err)
				schema.Definitions[name] = bytes.ReplaceAll(text, []byte("#/components/schemas/"), []byte("#/$defs/"))
				define(schema.Definitions[name])
			}
		}
	}
	define(schema.Rest)
	want, err := json.Marshal(schema, json.Deterministic(true), jsontext.WithIndent("  "))
	rt.Must(t, err)
	if want = append(want, '\n'); *update {
		rt.Must(t, os.WriteFile(schemaFile, want, 0o644))
	} else if !bytes.Equal(have, want) {
		t.Error("the schema is stale: go test ./examples/approval-ui -run Definitions -update")
	}
}

func TestRealEventsOfEveryTypeFitTheSchema(t *testing.T) {
	schema, err := jsonschema.Compile(schemaFile)
	rt.Must(t, err)
	// A server with a small limit, so that one task's events are abridged.
	small, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir(), MaxPayload: 8 << 10})
	rt.Must(t, err)
	small.Start()
	t.Cleanup(func() { small.Shutdown(); small.WaitForShutdown() })
	rt.Eventually(t, "NATS is ready", func() bool { return small.ReadyForConnections(time.Second) })
	r, js := rt.Start(t, rt.Options{}), observe(t, small.ClientURL())
	publisher := approvals.Publisher{Broker: r.Broker, Conn: js.Conn(), Age: time.Hour, Log: r.Parts.Log}
	_, stream, err := publisher.Prepare(t.Context())
	rt.Must(t, err)
	go publisher.Run(t.Context()) //nolint:errcheck // It ends with the test.

	created := r.Activate(task.Interactive, `[{tool: get_project, arguments: {project: {any: true}}}, {tool: post_message, arguments: {channel_id: {name: ops}}}]`)
	waiting := r.Expect(task.Wait, created, rt.Call("", "send_money", `{"account":"A1","amount":5}`))
	r.Decide(waiting.ApprovalID, task.Verdict{Decision: task.Approve, Scope: task.ScopeTask, Reason: "Fine."})
	_, err = r.Orchestrator.Complete(t.Context(), created.ID)
	rt.Must(t, err)
	_, err = r.Orchestrator.Create(t.Context(), task.Request{Prompt: strings.Repeat("long ", 2000), User: "anne", Permissions: rt.Plan(t, plan)}, "")
	rt.Must(t, err)

	consumer, err := stream.OrderedConsumer(t.Context(), jetstream.OrderedConsumerConfig{})
	rt.Must(t, err)
	for _, want := range []string{task.TaskCreated, task.ApprovalRequested, task.ApprovalDecided, task.TaskActivated, task.ApprovalRequested,
		task.ApprovalDecided, task.TaskUpdated, task.TaskEnded, task.TaskCreated + " abridged", task.ApprovalRequested + " abridged"} {
		msg, err := consumer.Next(jetstream.FetchMaxWait(time.Minute))
		rt.Must(t, err)
		var event map[string]any
		rt.Must(t, json.Unmarshal(msg.Data(), &event))
		data := event["data"].(map[string]any)
		if eventType, _, abridged := strings.Cut(want, " "); event["type"] != eventType || abridged != (data["abridged"] == true) {
			t.Fatalf("want %s, got %s", want, msg.Data())
		}
		if err := schema.Validate(event); err != nil {
			t.Errorf("%s: %#v", msg.Data(), err)
		}
		if delete(data, "status"); schema.Validate(event) == nil {
			t.Errorf("the schema takes %s with no status", want)
		}
	}
}

func TestAReviewsEventsFitTheSchema(t *testing.T) {
	schema, err := jsonschema.Compile(schemaFile)
	rt.Must(t, err)
	r := rt.Start(t, rt.Options{Config: "policy: {standing_tools: [send_money], reviews: [{tools: [send_money], by: [bob, admin], count: 2}]}"})
	events, err := r.Bob.Events(t.Context(), "")
	rt.Must(t, err)
	defer events.Close()
	waiting := r.Expect(task.Wait, r.Activate(task.Autonomous, "[]"), rt.Call("", "send_money", `{"account":"A1","amount":5}`))
	for _, name := range []string{"bob", "admin"} {
		_, err := r.Client(name).Decide(t.Context(), waiting.ApprovalID, task.Verdict{Decision: task.Approve})
		rt.Must(t, err)
	}
	for _, want := range []string{task.ApprovalRequested, task.ApprovalUpdated, task.ApprovalDecided} {
		event, err := events.Next()
		rt.Must(t, err)
		text, err := json.Marshal(event)
		var decoded any
		rt.Must(t, cmp.Or(err, json.Unmarshal(text, &decoded)))
		if err := schema.Validate(decoded); err != nil || event.Type != want {
			t.Errorf("want %s, got %s: %#v", want, text, err)
		}
	}
}
