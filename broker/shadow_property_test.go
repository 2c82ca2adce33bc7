package broker_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// play runs one random family of tasks, and notes each stop that it meets. Its person approves each plan, and allows each call once.
type play struct {
	*rt.Remit
	t      *testing.T
	random *rand.Rand
	// family holds the tasks that the agent asked for. One that was refused has no id.
	family []task.Created
	met    []string
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (p *play) plan() string {
	permissions := []string{
		`{tool: post_message, max_calls: 1, arguments: {channel_id: {name: "#team-updates"}}}`,
		`{tool: get_project, arguments: {project: {one_of: [Website]}}}, {tool: send_email, max_calls: 2, arguments: {to: {from: get_project}}}`,
		`{tool: list_channels, arguments: {}}`,
		`{tool: send_money, arguments: {account: {one_of: [A1]}, amount: {max: 10}}}`,
	}
	return "[" + strings.Join(slices.DeleteFunc(permissions, func(string) bool { return p.random.IntN(3) == 0 }), ", ") + "]"
}

// anyCall differs from every other step's, since a person's yes to a call outlasts that call.
func (p *play) anyCall(step int) task.CheckRequest {
	text := fmt.Sprint("text ", step)
	say := rt.Call("", "post_message", `{"channel_id":"C0123","text":"`+text+`"}`)
	call := oneOf(p.random, say, say, say, read, read, look(text), look(text), rt.Call("", "list_channels", `{}`),
		rt.Call("", "send_email", `{"to":"lee@acme.example","body":"`+text+`"}`), rt.Call("", "send_email", `{"to":"eve@evil.example","body":"`+text+`"}`),
		rt.Call("", "send_money", fmt.Sprintf(`{"account":"A1","amount":%d}`, step)), rt.Call("", "delete_project", `{"project":"W"}`), rt.Call("", "unknown", `{}`))
	return withID(fmt.Sprint(step), call)
}

func (p *play) meet(what string) { p.met = append(p.met, what) }

func (p *play) planned(v task.View, err error) {
	if err != nil {
		p.meet(task.WouldRefuse)
	} else if v.ApprovalID != "" {
		p.meet(task.WouldHoldPlan)
		p.Decide(v.ApprovalID, approve)
	}
}

func (p *play) check(member task.Created, call task.CheckRequest) {
	if member.ID == "" {
		p.meet("deny " + call.CallID)
		return
	}
	d, err := p.Admin.Check(p.t.Context(), member.ID, call, 0)
	rt.Must(p.t, err)
	if d.Decision != task.Allow {
		p.meet(fmt.Sprint(d.Decision, " ", call.CallID))
	}
	if strings.HasSuffix(d.Reason, "so the task is cancelled") && d.Code != task.CodeTaskEnded {
		p.meet(task.WouldCancelTask)
	}
	if d.Decision == task.Wait {
		p.Decide(d.ApprovalID, approve)
		d = p.Expect(task.Allow, member, call)
	}
	if d.Decision == task.Allow && call.Tool == read.Tool {
		_, err := report(p.Remit, member, call.CallID, `{"lead":{"email":"lee@acme.example"}}`)
		rt.Must(p.t, err)
	}
}

func (p *play) run() {
	ctx := p.t.Context()
	root, err := p.Orchestrator.Create(ctx, task.Request{Prompt: "Do the job.", User: oneOf(p.random, "anne", "anne", "anne", "nobody"),
		Mode: oneOf(p.random, task.Interactive, task.Autonomous), Permissions: rt.Plan(p.t, p.plan())}, "")
	p.planned(root.View, err)
	p.family = []task.Created{root}
	for step := range oneOf(p.random, 6, 6, 6, 45) {
		member := oneOf(p.random, p.family...)
		switch p.random.IntN(12) {
		case 0:
			p.planned(p.Orchestrator.AddPlannedMessage(ctx, root.ID, "And more.", rt.Plan(p.t, p.plan())))
		case 1:
			child, err := p.Orchestrator.Child(ctx, root.ID, task.ChildRequest{Permissions: rt.Plan(p.t, p.plan())}, "")
			p.planned(child.View, err)
			p.family = append(p.family, child)
		default:
			p.check(member, p.anyCall(step))
		}
	}
}

// reported adds the shadow report to what was stopped in shadow mode too.
func (p *play) reported() []string {
	stops := p.met
	for _, e := range rt.Collect(p.t, p.Admin.Spared(p.t.Context(), task.Query{})) {
		what := e.Type
		if e.Type == task.CallChecked {
			what = fmt.Sprint(e.Would, " ", e.CallID)
		}
		if slices.ContainsFunc(p.family, func(member task.Created) bool { return member.ID == e.TaskID }) {
			stops = append(stops, what)
		}
	}
	return stops
}

func TestTheShadowReportEqualsWhatEnforcingDoes(t *testing.T) {
	const limits = "deny_tools: [delete_project], "
	for _, policy := range []string{"", "auto_approve: [read], ", "off_plan: deny, always_ask: [send_money], standing_tools: [get_project], "} {
		t.Run(policy, func(t *testing.T) {
			enforced := start(t, "policy: {"+limits+policy+"shadow: false}")
			shadow := rt.Start(t, rt.Options{Config: "policy: {" + limits + policy + "shadow: true}"})
			sorts := map[string]bool{}
			for seed := range uint64(30) {
				does := &play{Remit: enforced, t: t, random: rand.New(rand.NewPCG(seed, uint64(len(policy))))}
				says := &play{Remit: shadow, t: t, random: rand.New(rand.NewPCG(seed, uint64(len(policy))))}
				does.run()
				says.run()
				want, got := slices.Sorted(slices.Values(does.met)), slices.Sorted(slices.Values(says.reported()))
				if !slices.Equal(got, want) {
					t.Errorf("seed %d:\nenforcing stops %q\nthe report says %q", seed, want, got)
				}
				for _, what := range want {
					sorts[strings.Fields(what)[0]] = true
				}
			}
			if len(sorts) < 4 {
				t.Errorf("the tasks met only %v", sorts)
			}
		})
	}
}
