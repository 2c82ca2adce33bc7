import { createHash, randomUUID } from "node:crypto";

import { Api } from "./api.ts";
import { approvalPath, taskPath } from "./protocol.ts";
import { supervise, type TaskOptions, type Work } from "./task.ts";
import { type Approval, isApproval, isCreated, isState, type Permission, type Verdict } from "./wire.ts";

export interface RemitOptions {
  /** By default REMIT_URL, or else the local service. */
  url?: string;
  /** An orchestrator's token, by default from REMIT_TOKEN. */
  token?: string;
  /** Milliseconds for each request, besides its wait for a verdict. It must outlast the planner. */
  timeout?: number;
}

export interface TaskRequest extends TaskOptions {
  /** The user's own words. */
  prompt: string;
  user: string;
  agent?: string;
  mode?: "interactive" | "autonomous";
  /** How long the permissions last, such as "15m". */
  ttl?: string;
  /** Facts that the operator trusts. */
  context?: Record<string, unknown>;
  /** A saved plan, which stands in for the planner's. */
  permissions?: readonly Permission[];
  /** The same request under the same key gives the same task and tokens, in any process. */
  key?: string;
}

/** A service and a token for it. */
export class Remit {
  readonly #api: Api;

  constructor({ url, token, timeout = 200_000 }: RemitOptions = {}) {
    url ||= process.env.REMIT_URL || "http://127.0.0.1:8080";
    token = (token || process.env.REMIT_TOKEN || "").trim();
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) throw new TypeError(`${url} is not an http or https URL`);
    if (!token) throw new TypeError("there is no token: pass an orchestrator's, or set REMIT_TOKEN");
    if (/[^ -~]/.test(token)) throw new TypeError("the token holds a character that a header cannot carry");
    this.#api = new Api(url.replace(/\/+$/, ""), token, timeout);
  }

  /**
   * Creates a task, waits until its plan is granted, and gives what `work` does. The task is then completed, or
   * revoked if `work` threw. One that is paused or detached is left live, for `attach`.
   */
  async task<T>({ key, pause, signal, ...body }: TaskRequest, work: Work<T>): Promise<T> {
    // A hash lets any text be a key, although it travels in a header. A random key makes a retry safe.
    const idempotencyKey = key ? createHash("sha256").update(key).digest("hex") : randomUUID();
    const created = await this.#api.ask(isCreated, { method: "POST", path: "/tasks", body, idempotencyKey, signal });
    return supervise(this.#api, created, { pause, signal }, work);
  }

  /** As `task`, for one that this orchestrator created in any process. One that has ended is `Denied`. */
  async attach<T>({ id, ...options }: { id: string } & TaskOptions, work: Work<T>): Promise<T> {
    if (!id) throw new TypeError("the task's id is empty");
    const state = await this.#api.ask(isState, { method: "GET", path: taskPath(id), signal: options.signal });
    return supervise(this.#api, state, options, work);
  }

  /** Gives an approval, with all that a person needs to decide it. */
  approval(id: string): Promise<Approval> {
    return this.#api.ask(isApproval, { method: "GET", path: approvalPath(id) });
  }

  /** Gives a verdict, which takes the approver's own token. */
  decide(id: string, verdict: Verdict): Promise<Approval> {
    return this.#api.ask(isApproval, { method: "POST", path: `${approvalPath(id)}/decision`, body: verdict, once: true });
  }
}
