import { randomUUID } from "node:crypto";

import { type Api, describe } from "./api.ts";
import { Denied, Pending, Repeated } from "./errors.ts";
import * as wire from "./wire.ts";

/** Seconds that one request waits for a verdict. */
const POLL = 30;
/** Milliseconds that ending a task may take. */
const END_TIMEOUT = 10_000;
/** The code of a call that is approved, and waits only for the service. */
const BEING_WRITTEN = "being_written";
/** What holds a task while its plan waits. Every other holder is a call's id. */
const PLAN = Symbol("plan");

export const taskPath = (id: string) => `/tasks/${encodeURIComponent(id)}`;
export const approvalPath = (id: string) => `/approvals/${encodeURIComponent(id)}`;

export interface Call {
  tool: string;
  arguments: wire.Arguments;
  id?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Set to wait for a verdict even in a task that pauses. */
  waits?: boolean;
}

/** What the client says to the service about one task. */
export class Protocol {
  readonly api: Api;
  readonly pause: boolean;
  readonly signal: AbortSignal | undefined;
  readonly token: string | undefined;
  /** What is unfinished, and so keeps the task live when its work returns. */
  readonly holds = new Map<string | symbol, wire.Question | undefined>();
  state: wire.TaskState;
  detached = false;
  readonly #enforcer: Api;
  /** Decisions that were asked for ahead of their calls, by call id. */
  readonly #early = new Map<string, wire.Decision>();
  #ended = false;

  constructor(api: Api, task: wire.TaskState & Partial<wire.Created>, pause: boolean, signal?: AbortSignal) {
    const { token, enforcer_token, ...state } = task;
    this.api = api;
    this.pause = pause;
    this.signal = signal;
    this.token = token;
    this.state = state;
    // An orchestrator may do all that its tasks' enforcers may, so no token has to outlive a process.
    this.#enforcer = enforcer_token ? api.as(enforcer_token) : api;
  }

  /** Waits until no plan awaits a verdict, unless the task pauses. */
  async settle(): Promise<void> {
    const { id: taskId, approval_id: approvalId } = this.state;
    if (this.pause && approvalId) {
      this.holds.set(PLAN, { taskId, approvalId, reason: "the plan waits for its user's approval" });
      return;
    }
    while (this.state.approval_id || this.state.status === "pending_approval") {
      this.state = await this.api.ask(wire.isState, { method: "GET", path: this.#path(), wait: POLL, signal: this.signal });
    }
    if (this.state.status !== "active") throw new Denied(because(`the task is ${this.state.status}`, this.state));
  }

  async message(body: object): Promise<void> {
    this.#requireLive();
    const path = this.#path("/messages");
    this.state = await this.api.ask(wire.isState, { method: "POST", path, body, once: true, signal: this.signal });
    const approvalId = this.state.approval_id;
    await this.settle();
    if (!approvalId || this.pause) return;
    const approval = await this.approval(approvalId);
    if (approval.status !== "approved") {
      throw new Denied(because(`the request for this message's permissions is ${approval.status}`, approval));
    }
  }

  approval(id: string): Promise<wire.Approval> {
    return this.api.ask(wire.isApproval, { method: "GET", path: approvalPath(id), signal: this.signal });
  }

  createChild(body: object): Promise<wire.Created> {
    this.#requireLive();
    const path = this.#path("/children");
    return this.#enforcer.ask(wire.isCreated, { method: "POST", path, body, idempotencyKey: randomUUID(), signal: this.signal });
  }

  /** Checks a call, runs it once with the canonical arguments, and reports `root(result)` before giving it back. */
  async call<T>(call: Call, run: (checked: wire.Arguments) => T, root = (result: unknown) => result): Promise<Awaited<T>> {
    const id = call.id || randomUUID();
    const early = this.#early.get(id);
    this.#early.delete(id);
    if (early?.decision === "deny") throw new Denied(early.reason);
    // An early allow is confirmed, since the task may have ended while the call stood in a queue.
    const decision = await this.#decide({ waits: !this.pause, ...call, id });
    this.#requireLive();
    if (decision.decision !== "allow") throw new Denied(decision.reason);
    // Nobody else knows an id that was made here, so its repeat is a retry whose first reply was lost.
    const isOurs = !call.id || early?.repeat === false;
    if (decision.repeat && !isOurs) throw new Repeated(`the call ${id} was allowed before, so it is not run again`);
    const result = await run(decision.arguments);
    // The tool has run, so an error here would invite a second run. An unreported result only grants less.
    const note = await this.#report(id, root(result)).catch(describe);
    if (note) process.emitWarning(`the result of ${call.tool} may yield nothing: ${note}`, "RemitWarning");
    return result;
  }

  /** Throws `Pending` if a call needs a person, for a framework that must know before it makes the call. */
  async checkEarly(call: Call & { id: string }): Promise<void> {
    if (this.#early.has(call.id)) return;
    this.#early.getOrInsert(call.id, await this.#decide({ ...call, waits: false }));
  }

  /** Completes the task, or revokes it after a failure, unless it is to go on later. */
  async end(failure?: { error: unknown }): Promise<void> {
    this.#ended = true;
    const isPaused = failure ? failure.error instanceof Pending : this.holds.size > 0;
    if (this.detached || isPaused) return;
    const request = failure
      ? ({ method: "DELETE", path: this.#path() } as const)
      : ({ method: "POST", path: this.#path("/complete") } as const);
    this.state = await this.api.ask(wire.isState, { ...request, timeout: END_TIMEOUT });
  }

  /** Gives an allow or a denial. Unless the call waits, a question throws `Pending`. */
  async #decide(call: Call & { id: string }): Promise<wire.Decision> {
    const body = { tool: call.tool, arguments: call.arguments, call_id: call.id };
    const signal = AbortSignal.any([call.signal, this.signal].filter((given) => given !== undefined));
    for (let wait = call.waits ? POLL : 0; ; wait ||= 1) {
      this.#requireLive();
      const decision = await this.#enforcer.ask(wire.isDecision, { method: "POST", path: this.#path("/check"), body, wait, signal });
      if (decision.decision !== "pending") {
        this.holds.delete(PLAN);
        this.holds.delete(call.id);
        return decision;
      }
      if (!call.waits && decision.code !== BEING_WRITTEN) {
        const { approval_id: approvalId = "", reason, arguments: checked } = decision;
        const question = { taskId: this.state.id, approvalId, reason, tool: call.tool, arguments: checked, callId: call.id };
        this.holds.set(call.id, question);
        throw new Pending(question);
      }
    }
  }

  async #report(callId: string, result: unknown): Promise<string | undefined> {
    const body = { call_id: callId, result: result ?? null };
    return (await this.#enforcer.ask(wire.isReceipt, { method: "POST", path: this.#path("/results"), body })).note;
  }

  /** This holds even when the service never heard of the end. */
  #requireLive(): void {
    if (this.#ended) throw new Denied("the task has ended");
  }

  #path(rest = ""): string {
    return taskPath(this.state.id) + rest;
  }
}

function because(what: string, { reason }: { reason?: string }): string {
  return reason ? `${what}: ${reason}` : what;
}
