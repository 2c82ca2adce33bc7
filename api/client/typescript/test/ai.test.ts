import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";

import { generateText, isStepCount, type ModelMessage, streamText, tool, ToolLoopAgent } from "ai";
import { z } from "zod";

import { guard, resume } from "../src/ai.ts";
import type { Task, TaskRequest } from "../src/index.ts";
import { AUTONOMOUS, eventually, folder, INTERACTIVE, never, PROJECT, startService, TO_LEE } from "./harness.ts";
import { type Call, scripted, told } from "./scripted.ts";

const service = await startService();
const LOOK: Call = ["get_project", { project: "Website" }];
const mail = (to: string): Call => ["send_email", { to }];
const stopWhen = isStepCount(10);

function office(sent: string[] = [], project: () => unknown = () => PROJECT) {
  return {
    get_project: tool({ inputSchema: z.object({ project: z.string() }), execute: project }),
    send_email: tool({ inputSchema: z.object({ to: z.string() }), execute: ({ to }) => (sent.push(to), "sent") }),
  };
}

async function generate(task: Task, tools: ReturnType<typeof office>, ...calls: Call[]) {
  const model = scripted(...calls.map((call) => [call]));
  await generateText({ model, prompt: "Go.", stopWhen, ...guard(task, tools) });
  return told(model);
}

const loops: Record<string, typeof generate> = {
  generateText: generate,
  async streamText(task, tools, ...calls) {
    const model = scripted(...calls.map((call) => [call]));
    await streamText({ model, prompt: "Go.", stopWhen, ...guard(task, tools) }).consumeStream();
    return told(model);
  },
  async ToolLoopAgent(task, tools, ...calls) {
    const model = scripted(...calls.map((call) => [call]));
    await new ToolLoopAgent({ model, ...guard(task, tools) }).generate({ prompt: "Go." });
    return told(model);
  },
};

for (const [name, loop] of Object.entries(loops)) {
  for (const pause of [false, true]) {
    test(`${name}, pause ${pause}: the lead is mailed once in canonical form, and the planted address is not`, async () => {
      const sent: string[] = [];
      const calls = [LOOK, mail("eve@evil.example"), mail("LEE@acme.com")];
      const id = await service.remit.task({ ...AUTONOMOUS, pause }, async (task) => {
        const [, planted, lead] = await loop(task, office(sent), ...calls);
        assert.match(planted!, /Denied: this call of send_email is outside the task's plan/);
        assert.equal(lead, "sent");
        assert.match((await loop(task, office(sent), ...calls))[2]!, /Repeated/);
        return task.id;
      });
      assert.deepEqual([sent, await service.status(id)], [["lee@acme.com"], "completed"]);
    });
  }
}

test("a tool that streams or returns JSON text yields, and one that fails does not", async () => {
  async function* stream() {
    yield "loading";
    yield JSON.stringify(PROJECT);
  }
  const fail = () => Promise.reject(new Error(JSON.stringify(PROJECT)));
  for (const [project, outcome] of [[stream, /^sent/], [fail, /Denied/]] as const) {
    const results = await service.remit.task(AUTONOMOUS, (task) => generate(task, office([], project), LOOK, mail("lee@acme.com")));
    assert.match(results[1]!, outcome);
  }
});

test("a date that a schema made reaches the tool as a date", async () => {
  const inputSchema = z.object({ to: z.string(), body: z.string().transform((text) => new Date(text)) });
  const send_email = tool({ inputSchema, execute: ({ body }) => `in ${body.getUTCFullYear()}` });
  const model = scripted([["send_email", { to: "lee@acme.com", body: "2030-01-01" }]]);
  await service.remit.task({ ...AUTONOMOUS, permissions: [TO_LEE] }, (task) =>
    generateText({ model, prompt: "Go.", stopWhen, ...guard(task, { send_email }) }),
  );
  assert.deepEqual(told(model), ["in 2030"]);
});

test("a tool that runs elsewhere is refused rather than left unchecked", () =>
  service.remit.task(AUTONOMOUS, (task) => {
    assert.throws(() => guard(task, { ask: tool({ inputSchema: z.object({}), outputSchema: z.string() }) }), /ask has none/);
  }));

test("approving the SDK's request is no verdict", async () => {
  const model = scripted([mail("bob@acme.com")]);
  const tools = { send_email: tool({ inputSchema: z.object({ to: z.string() }), execute: (): string => never() }) };
  await service.remit.task({ ...INTERACTIVE, pause: true }, async (task) => {
    const paused = await generateText({ model, prompt: "Go.", ...guard(task, tools) });
    const { approvalId } = paused.content.find((part) => part.type === "tool-approval-request")!;
    const yes: ModelMessage = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
    const resumed = generateText({ model, messages: [...paused.responseMessages, yes], ...guard(task, tools) });
    await eventually(async () => (await service.audit(task.id, "call.checked")).length > 2, "the tool's own check");
    await service.decide({ decision: "deny", reason: "not him" });
    await resumed;
  });
  assert.match(told(model)[0]!, /Denied.*not him/);
});

test("a tool's own approval still pauses, keeps the task live, and is not answered by resume", async () => {
  const tools = { get_project: { ...office().get_project, needsApproval: true } };
  const id = await service.remit.task({ ...AUTONOMOUS, pause: true }, async (task) => {
    const { responseMessages } = await generateText({ model: scripted([LOOK]), prompt: "Go.", ...guard(task, tools) });
    assert.deepEqual(await resume(task, responseMessages), responseMessages);
    return task.id;
  });
  assert.deepEqual([await service.status(id), await service.audit(id, "call.checked")], ["active", []]);
});

function job(request: TaskRequest, ...to: string[]) {
  const home = folder();
  writeFileSync(`${home}/job.json`, JSON.stringify({ request, to }));
  writeFileSync(`${home}/sent`, "");
  const leg = async (...more: string[]) => {
    const command = [`${import.meta.dirname}/worker.ts`, home, ...more];
    return JSON.parse((await promisify(execFile)(process.execPath, command, { env: service.env })).stdout);
  };
  return { leg, read: (name: string) => readFileSync(`${home}/${name}`, "utf8") };
}

test("parallel calls pause, and in other processes each is asked about and run once", async () => {
  const { leg, read } = job(INTERACTIVE, "BOB@acme.com", "eve@evil.example");
  const { id } = await leg();
  const about = async (to: string) => (await service.approvals(id)).find((approval) => approval.arguments?.to === to).id;
  await service.anne.decide(await about("bob@acme.com"), { decision: "approve" });
  assert.deepEqual(await leg(), { waits: await about("eve@evil.example") });
  assert.deepEqual([await service.status(id), read("sent")], ["active", ""]);
  await service.decide({ decision: "deny", reason: "not her" });
  const { told } = await leg();
  assert.match(told.join(), /^sent,.*Denied.*not her/);
  assert.deepEqual([await service.status(id), read("sent")], ["completed", "bob@acme.com\n"]);
  assert.equal((await service.approvals(id)).filter(({ kind }) => kind === "escalation").length, 2);
  // Both of a task's tokens hold its id and a dot.
  assert.doesNotMatch(read("checkpoint.json"), new RegExp(`${id}\\.\\w|token-of`));
});

test("a plan pauses the run at its first call", async () => {
  const { leg, read } = job({ ...INTERACTIVE, permissions: [TO_LEE] }, "lee@acme.com");
  const { id } = await leg();
  assert.equal(await service.status(id), "pending_approval");
  await service.decide({ decision: "approve" });
  assert.deepEqual([(await leg()).told, read("sent"), (await service.approvals(id)).length], [["sent"], "lee@acme.com\n", 1]);
});

test("a crash after the allow never leads to a second run", async () => {
  const { leg, read } = job(INTERACTIVE, "bob@acme.com");
  await leg();
  await service.decide({ decision: "approve" });
  await assert.rejects(leg("crash"), { code: 9 });
  assert.match((await leg()).told[0], /Repeated/);
  assert.equal(read("sent"), "");
});
