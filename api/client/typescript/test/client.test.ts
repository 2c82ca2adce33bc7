import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { inspect } from "node:util";

import { Denied, Pending, Remit, Repeated, type Task } from "../src/index.ts";
import { AUTONOMOUS, eventually, INTERACTIVE, never, PROJECT, READ, serve, startService, TO_LEE } from "./harness.ts";

const service = await startService();
const { remit } = service;
const WEBSITE = { project: "Website" };
const BOB = { to: "bob@acme.com" };
const LEE = { to: "lee@acme.com" };
const echo = <T>(checked: T) => checked;

test("a reported field can be used in canonical form, and a planted address cannot", async () => {
  const task = await remit.task(AUTONOMOUS, async (task) => {
    await assert.rejects(task.call("send_email", LEE, never), Denied);
    assert.equal(await task.call("get_project", WEBSITE, () => PROJECT), PROJECT);
    await assert.rejects(task.call("send_email", { to: "eve@evil.example" }, never), /outside the task's plan/);
    assert.deepEqual(await task.call("send_email", { to: "LEE@acme.com" }, echo), LEE);
    assert.ok(!(inspect(task, { depth: 9 }) + JSON.stringify(task.state)).includes(`${task.id}.`));
    return task;
  });
  assert.equal(task.state.status, "completed");
  await assert.rejects(task.call("get_project", WEBSITE, never), /the task has ended/);
});

test("parallel calls run once under one id, and keep to the budget", () =>
  remit.task({ ...AUTONOMOUS, permissions: [{ ...READ, max_calls: 3 }] }, async (task) => {
    const five = async (options = {}) => {
      const calls = Array.from({ length: 5 }, () => task.call("get_project", WEBSITE, () => "ran", options));
      return (await Promise.all(calls.map((call) => call.catch((error) => error.name)))).toSorted();
    };
    assert.deepEqual(await five({ callId: "one" }), [...Array(4).fill("Repeated"), "ran"]);
    assert.deepEqual(await five(), ["Denied", "Denied", "Denied", "ran", "ran"]);
  }));

test("a plan, a call and a message each wait for their verdict", async () => {
  await Promise.all([assert.rejects(remit.task({ ...INTERACTIVE, permissions: [TO_LEE] }, never), Denied), service.decide({ decision: "deny" })]);
  await remit.task(INTERACTIVE, async (task) => {
    const [sent] = await Promise.all([task.call("send_email", BOB, echo), service.decide({ decision: "approve" })]);
    assert.deepEqual(sent, BOB);
    const message = () => task.message("Mail Lee.", { permissions: [TO_LEE] });
    await Promise.all([assert.rejects(message(), /not now/), service.decide({ decision: "deny", reason: "not now" })]);
    await Promise.all([message(), service.decide({ decision: "approve" })]);
    assert.deepEqual(await task.call("send_email", LEE, echo), LEE);
  });
});

test("a tool's own error passes on, reports nothing and revokes the task", async () => {
  let id = "";
  const work = (task: Task) => ((id = task.id), task.call("get_project", WEBSITE, () => Promise.reject(new Error("the disk is full"))));
  await assert.rejects(remit.task(AUTONOMOUS, work), /the disk is full/);
  assert.deepEqual([await service.status(id), await service.audit(id, "call.reported")], ["revoked", []]);
});

test("an abort during the wait for a plan revokes the task", async () => {
  const abort = new AbortController();
  const aborted = assert.rejects(remit.task({ ...INTERACTIVE, permissions: [TO_LEE], signal: abort.signal }, never), { name: "AbortError" });
  const { task_id } = await service.pending();
  abort.abort();
  await aborted;
  assert.equal(await service.status(task_id), "revoked");
});

test("a result that cannot be reported is returned whole, and yields nothing", () =>
  remit.task(AUTONOMOUS, async (task) => {
    const large = { ...PROJECT, log: "x".repeat(2 ** 20) };
    const warned = once(process, "warning");
    assert.equal(await task.call("get_project", WEBSITE, () => large), large);
    assert.match((await warned)[0].message, /may yield nothing: .*1 MiB/);
    await assert.rejects(task.call("send_email", LEE, never), Denied);
  }));

test("bad input names its cause", async () => {
  assert.throws(() => new Remit({ url: "localhost:8080", token: "t" }), /not an http/);
  assert.throws(() => new Remit({ url: service.url, token: " " }), /there is no token/);
  assert.throws(() => new Remit({ url: service.url, token: "a\nb" }), /a header cannot carry/);
  await assert.rejects(new Remit({ url: service.url, token: "wrong" }).task(AUTONOMOUS, never), { status: 401 });
  await remit.task(AUTONOMOUS, (task) => assert.rejects(task.call("get_project", { project: NaN }, never), /cannot be sent as JSON/));
});

test("a paused task stays live, and its call runs once after attaching", async () => {
  const pending = await remit.task({ ...INTERACTIVE, pause: true }, (task) => task.call("send_email", BOB, never)).catch(echo);
  assert.ok(pending instanceof Pending);
  const { taskId, approvalId, callId } = pending.question;
  await assert.rejects(remit.decide(approvalId, { decision: "approve" }), { status: 403 });
  await service.anne.decide(approvalId, { decision: "approve" });
  await remit.attach({ id: taskId }, async (task) => {
    assert.deepEqual(await task.call("send_email", BOB, echo, { callId }), BOB);
    await assert.rejects(task.call("send_email", BOB, never, { callId }), Repeated);
  });
  await assert.rejects(remit.attach({ id: taskId }, never), /the task is completed/);
});

test("a key gives the same task and token again, until the task expires", async () => {
  const visit = (key: string, ttl: string) => remit.task({ ...AUTONOMOUS, key, ttl }, (task) => (task.detach(), [task.id, task.token]));
  assert.deepEqual(await visit("thread é", "1m"), await visit("thread é", "1m"));
  const [id] = await visit("short", "1s");
  await eventually(async () => (await service.status(id!)) === "expired", "the task to expire");
  await assert.rejects(visit("short", "1s"), /the task is expired/);
});

test("nothing runs while the service is down", async () => {
  const doomed = await startService();
  const work = async (task: Task) => {
    await doomed.stop();
    await assert.rejects(task.call("get_project", WEBSITE, never), /did not answer: .*ECONNREFUSED/);
  };
  await assert.rejects(doomed.remit.task(AUTONOMOUS, work), /may not have ended/);
});

test("nothing runs on a reply that is no decision", async () => {
  const started = JSON.stringify({ id: "t", status: "active", token: "a" });
  for (const [status, body] of [[200, "<html>"], [200, "{}"], [200, '{"decision": "allow"}'], [500, ""], [307, ""]] as const) {
    const url = await serve(({ url }, reply) => (url?.includes("/check") ? reply.writeHead(status, { Location: "/" }).end(body) : reply.end(started)));
    await new Remit({ url, token: "t" }).task(AUTONOMOUS, (task) => assert.rejects(task.call("get_project", WEBSITE, never), /not as Remit/));
  }
});

test("when every first reply is lost, one task is made and no call runs twice", async () => {
  const seen = new Set<string>();
  const ids = new Set<string>();
  const url = await serve(async (request, reply) => {
    const { authorization = "", "idempotency-key": key = "" } = request.headers;
    const body = await text(request);
    const answer = await fetch(service.url + request.url, { method: "POST", body, headers: { authorization, "idempotency-key": String(key) } });
    const content = await answer.text();
    if (request.url === "/tasks") ids.add(JSON.parse(content).id);
    if (seen.has(request.url + body)) return void reply.writeHead(answer.status).end(content);
    seen.add(request.url + body);
    reply.destroy();
  });
  let runs = 0;
  const task = await new Remit({ url, token: service.env.REMIT_TOKEN }).task(AUTONOMOUS, async (task) => {
    await task.call("get_project", WEBSITE, () => (runs++, PROJECT));
    await task.call("send_email", LEE, () => runs++);
    // Another process may have been the first to use an id that the caller chose.
    await assert.rejects(task.call("get_project", WEBSITE, never, { callId: "chosen" }), Repeated);
    return task;
  });
  assert.deepEqual([runs, [...ids], task.state.status], [2, [task.id], "completed"]);
});
