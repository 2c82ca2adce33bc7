/** Checks the tool calls of an agent built with the Vercel AI SDK. */
import type { ModelMessage, Tool, ToolApprovalResponse, ToolApprovalStatus, ToolSet } from "ai";

import { asJson } from "./api.ts";
import { Denied, Pending, RemitError, Repeated } from "./errors.ts";
import type { Protocol } from "./protocol.ts";
import { protocolOf, type Task } from "./task.ts";
import { type Arguments, isObject, type Question } from "./wire.ts";

interface ApprovalOptions {
  toolCall: { toolName: string; toolCallId: string; input: unknown };
  messages: ModelMessage[];
  toolsContext: unknown;
}

type ToolApproval = (options: ApprovalOptions) => ToolApprovalStatus | PromiseLike<ToolApprovalStatus>;

/** The reason of an approval request is all of it that the history keeps, so that names Remit's approval. */
const reasonOf = ({ approvalId, reason }: Question) => `Remit's approval ${approvalId}: ${reason}`;
const approvalIn = (reason = "") => /^Remit's approval (\S+): /.exec(reason)?.[1];

/**
 * Gives the options that put tools under a task, to spread into `generateText`, `streamText` or an agent's settings.
 * A call that does not run is a tool error that gives the reason. If the task pauses, a question becomes a
 * `tool-approval-request`; see `resume`. Approving one is no verdict: the call then waits for one.
 *
 * `toolApproval` is a rule of your own, which is asked before Remit.
 */
export function guard<TOOLS extends ToolSet>(
  task: Task,
  tools: TOOLS,
  { toolApproval }: { toolApproval?: ToolApproval } = {},
): { tools: TOOLS; toolApproval: ToolApproval } {
  const protocol = protocolOf(task);
  const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(protocol, name, tool as Tool)]);
  return {
    tools: Object.fromEntries(guarded) as TOOLS,
    async toolApproval(options) {
      const { toolName, toolCallId } = options.toolCall;
      const own = await (toolApproval ? toolApproval(options) : toolsOwnApproval(tools[toolName] as Tool, options));
      const type = typeof own === "object" ? own.type : own;
      if (!protocol.pause || type === "denied") return own;
      if (type !== "user-approval") return (await askRemit(protocol, options)) ?? own;
      protocol.holds.set(toolCallId, undefined);
      return own;
    },
  };
}

/**
 * Gives a paused run's messages, with the answers that make the SDK go on with the calls that Remit asked about.
 * Each then runs only if Remit allows it. Throws `Pending` while a verdict is missing, which leaves the task live.
 * Answer approval requests of your own first, in a last message of the role `tool`.
 */
export async function resume(task: Task, messages: readonly ModelMessage[]): Promise<ModelMessage[]> {
  const parts = messages.flatMap(({ content }) => (typeof content === "string" ? [] : [...content]));
  const answered = new Set(parts.filter((part) => part.type === "tool-approval-response").map((part) => part.approvalId));
  const answers: ToolApprovalResponse[] = [];
  for (const part of parts) {
    if (part.type !== "tool-approval-request" || answered.has(part.approvalId)) continue;
    const approvalId = approvalIn(part.reason);
    if (!approvalId) continue;
    if ((await protocolOf(task).approval(approvalId)).status === "pending") {
      throw new Pending({ taskId: task.id, approvalId, reason: part.reason ?? "", callId: part.toolCallId });
    }
    answers.push({ type: "tool-approval-response", approvalId: part.approvalId, approved: true });
  }
  if (answers.length === 0) return [...messages];
  // The SDK reads answers only from the last message.
  const last = messages.at(-1);
  if (last?.role === "tool") return messages.with(-1, { ...last, content: [...last.content, ...answers] });
  return [...messages, { role: "tool", content: answers }];
}

function guardTool(protocol: Protocol, name: string, tool: Tool): Tool {
  const execute = tool.execute?.bind(tool);
  if (!execute) throw new TypeError(`only a tool with an execute function can be checked, and ${name} has none`);
  const checked: typeof execute = async (input, options) => {
    if (!isObject(input)) throw new RemitError("The arguments must be a JSON object. The call has not run.");
    // The SDK cannot be paused from inside a tool.
    const call = { tool: name, arguments: input, id: options.toolCallId, signal: options.abortSignal, waits: true };
    let ran = false;
    const run = (canonical: Arguments) => {
      ran = true;
      return lastOf(execute(revive(canonical, input), options));
    };
    try {
      return await protocol.call(call, run, asJson);
    } catch (error) {
      throw !ran && error instanceof RemitError ? new RemitError(explain(error), { cause: error }) : error;
    } finally {
      protocol.holds.delete(call.id);
    }
  };
  return { ...tool, execute: checked } as Tool;
}

/** The SDK ignores a tool's `needsApproval` once there is a `toolApproval`. */
async function toolsOwnApproval(tool: Tool | undefined, options: ApprovalOptions): Promise<ToolApprovalStatus> {
  const { toolCall, messages, toolsContext } = options;
  const context = isObject(toolsContext) ? toolsContext[toolCall.toolName] : undefined;
  const needed =
    typeof tool?.needsApproval === "function"
      ? await tool.needsApproval(toolCall.input, { toolCallId: toolCall.toolCallId, messages, context })
      : tool?.needsApproval;
  return needed ? "user-approval" : undefined;
}

async function askRemit(protocol: Protocol, { toolCall }: ApprovalOptions): Promise<ToolApprovalStatus> {
  if (!isObject(toolCall.input)) return undefined;
  try {
    await protocol.checkEarly({ tool: toolCall.toolName, arguments: toolCall.input, id: toolCall.toolCallId });
  } catch (error) {
    if (error instanceof Pending) return { type: "user-approval", reason: reasonOf(error.question) };
    // After any other error of Remit's the call is checked again, and the model is told why it did not run.
    if (!(error instanceof RemitError)) throw error;
  }
  return undefined;
}

/** Gives the result of a tool. That of one which streams is its last output, and nothing shows before it is reported. */
async function lastOf(output: unknown): Promise<unknown> {
  if (!isObject(output) || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const part of output as AsyncIterable<unknown>) last = part;
  return last;
}

/** Puts back the dates and URLs that a schema made, where they stand for exactly what was checked. */
function revive(checked: unknown, given: unknown): unknown {
  if (given instanceof Date || given instanceof URL) return given.toJSON() === checked ? given : checked;
  if (Array.isArray(checked) && Array.isArray(given)) return checked.map((item, i) => revive(item, given[i]));
  if (!isObject(checked) || !isObject(given)) return checked;
  return Object.fromEntries(Object.entries(checked).map(([key, value]) => [key, revive(value, given[key])]));
}

/** Tells a model why its call did not run, and what to do next. */
function explain(error: RemitError): string {
  if (error instanceof Denied) {
    return (
      `Denied: ${error.message}. The call has not run. If the arguments were malformed, correct them; ` +
      "otherwise do not retry or work around it, and tell the user."
    );
  }
  if (error instanceof Repeated) {
    return `Repeated: ${error.message}. Its result is not at hand: find out whether it took effect before you go on.`;
  }
  return `Remit could not check this call: ${error.message}. It has not run.`;
}
