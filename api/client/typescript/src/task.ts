import { type Api, describe } from "./api.ts";
import { RemitError, ServiceError } from "./errors.ts";
import { Protocol } from "./protocol.ts";
import type { Arguments, Permission, Question, TaskState } from "./wire.ts";

export interface TaskOptions {
  /** Set for a question to pause the run and leave the task live, in place of being waited for. */
  pause?: boolean | undefined;
  /** Ends every wait of the task. The work then throws, and the task is revoked. */
  signal?: AbortSignal | undefined;
}

export interface CallOptions {
  /** A call runs at most once under its id, in whatever process. */
  callId?: string;
  signal?: AbortSignal;
}

/** What a child may do: some of its parent's permissions, or what a prompt needs of them. */
export type ChildRequest = ({ permissions: readonly Permission[]; prompt?: string } | { prompt: string }) & {
  ttl?: string;
};

export type Work<T> = (task: Task) => T | Promise<T>;

/** Gives the guards of frameworks what lies behind a task. */
export let protocolOf: (task: Task) => Protocol;

/** One task, for as long as its work runs. */
export class Task {
  readonly #protocol: Protocol;

  static {
    protocolOf = (task) => task.#protocol;
  }

  constructor(protocol: Protocol) {
    this.#protocol = protocol;
  }

  get id(): string {
    return this.state.id;
  }

  /** The task as of its start, its latest message or its end. */
  get state(): TaskState {
    return this.#protocol.state;
  }

  /** The agent's bearer token, for the gateway at `mcpUrl`. */
  get token(): string {
    if (this.#protocol.token) return this.#protocol.token;
    throw new RemitError("attaching by id gives no token: create the task with `key`, and repeat that to get it again");
  }

  get mcpUrl(): string {
    return `${this.#protocol.api.url}/mcp`;
  }

  /** What a task that pauses has been found to wait for. */
  get questions(): Question[] {
    return [...this.#protocol.holds.values()].filter((question) => question !== undefined);
  }

  /**
   * Checks a call, waits for any verdict, and gives `run(canonicalArguments)` once its result is reported.
   * Throws `Denied`, `Repeated` or `ServiceError` without calling `run`, and `Pending` if the task pauses.
   */
  call<A extends object, T>(tool: string, args: A, run: (checked: A) => T, options: CallOptions = {}): Promise<Awaited<T>> {
    const call = { tool, arguments: args as Arguments, id: options.callId, signal: options.signal };
    return this.#protocol.call(call, (checked) => run(checked as A));
  }

  /** Plans the user's next message, and waits for the verdict. After `Denied` the task keeps what it had. */
  message(prompt: string, { permissions }: { permissions?: readonly Permission[] } = {}): Promise<void> {
    return this.#protocol.message({ prompt, permissions });
  }

  /** Runs a sub-agent's work as a task of its own, which holds no more than this one and ends with it. */
  async child<T>(request: ChildRequest, work: Work<T>): Promise<T> {
    const { api, signal } = this.#protocol;
    return supervise(api, await this.#protocol.createChild(request), { signal }, work);
  }

  /** Leaves the task live however its work ends, for `Remit.attach` to go on with. */
  detach(): void {
    this.#protocol.detached = true;
  }
}

/** Does a task's work once its plan is granted, and then ends it. */
export async function supervise<T>(api: Api, state: TaskState, options: TaskOptions, work: Work<T>): Promise<T> {
  const protocol = new Protocol(api, state, options.pause ?? false, options.signal);
  const unended = (error: unknown) => `the task ${state.id} may not have ended, and will expire by itself: ${describe(error)}`;
  let result: T;
  try {
    await protocol.settle();
    result = await work(new Task(protocol));
  } catch (error) {
    await protocol.end({ error }).catch((cause: unknown) => process.emitWarning(unended(cause), "RemitWarning"));
    throw error;
  }
  await protocol.end().catch((cause: unknown) => {
    throw new ServiceError(unended(cause), cause instanceof ServiceError ? cause.status : undefined, { cause });
  });
  return result;
}
