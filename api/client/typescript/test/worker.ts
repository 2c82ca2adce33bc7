/** One leg of a run, in a process of its own. Usage: worker.ts FOLDER [crash]. The folder holds all that outlives it. */
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";

import { generateText, isStepCount, type ModelMessage, tool } from "ai";
import { z } from "zod";

import { guard, resume } from "../src/ai.ts";
import { Pending, Remit, type Task } from "../src/index.ts";
import { type Call, scripted, told } from "./scripted.ts";

const [folder, crash] = process.argv.slice(2);
const checkpoint = `${folder}/checkpoint.json`;
const { request, to } = JSON.parse(readFileSync(`${folder}/job.json`, "utf8"));
const model = scripted(to.map((address: string): Call => ["send_email", { to: address }]));
const send_email = tool({
  inputSchema: z.object({ to: z.string() }),
  execute({ to }) {
    if (crash) process.exit(9);
    appendFileSync(`${folder}/sent`, `${to}\n`);
    return "sent";
  },
});

async function leg(task: Task, messages: ModelMessage[]) {
  const result = await generateText({ model, messages, stopWhen: isStepCount(5), ...guard(task, { send_email }) });
  writeFileSync(checkpoint, JSON.stringify({ id: task.id, messages: [...messages, ...result.responseMessages] }));
  return { id: task.id, told: result.text ? told(model) : undefined };
}

const remit = new Remit();
const saved = existsSync(checkpoint) && JSON.parse(readFileSync(checkpoint, "utf8"));
const run = saved
  ? remit.attach({ id: saved.id, pause: true }, async (task) => leg(task, await resume(task, saved.messages)))
  : remit.task({ ...request, pause: true }, (task) => leg(task, [{ role: "user", content: "Go." }]));
try {
  console.log(JSON.stringify(await run));
} catch (error) {
  if (!(error instanceof Pending)) throw error;
  console.log(JSON.stringify({ waits: error.question.approvalId }));
}
