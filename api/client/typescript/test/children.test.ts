import assert from "node:assert/strict";
import { test } from "node:test";

import { Denied, type Task } from "../src/index.ts";
import { AUTONOMOUS, never, PROJECT, READ, startService, TO_LEE } from "./harness.ts";

const service = await startService();
const PARENT = { ...AUTONOMOUS, permissions: [READ, TO_LEE] };
const LEE = { to: "lee@acme.com" };

async function delegate(parent: Task) {
  const id = await parent.child({ permissions: [READ] }, async (child) => {
    assert.equal(await child.call("get_project", { project: "Website" }, () => PROJECT), PROJECT);
    await assert.rejects(child.call("send_email", LEE, never), Denied);
    return child.id;
  });
  assert.equal((await service.audit(id, "call.reported")).length, 1);
  assert.equal(await service.status(id), "completed");
  assert.equal(await parent.call("send_email", LEE, () => "sent"), "sent");
}

test("a child holds only what it was given, and ends without its parent", () => service.remit.task(PARENT, delegate));

test("a task that was attached to can have children", async () => {
  const id = await service.remit.task(PARENT, (task) => (task.detach(), task.id));
  await service.remit.attach({ id }, delegate);
});

test("a child ends with its parent", async () => {
  const id = await service.remit.task(PARENT, (parent) => parent.child({ permissions: [READ] }, (child) => (child.detach(), child.id)));
  await assert.rejects(service.remit.attach({ id }, never), Denied);
});
