import { setTimeout as sleep } from "node:timers/promises";

import { RemitError, ServiceError } from "./errors.ts";
import { type Form, isProblem } from "./wire.ts";

/** Milliseconds before each further try of a request that is safe to repeat. */
const RETRY_DELAYS = [200, 1000, 3000];
/** The statuses of a service that is busy or restarting, or of a proxy before one. */
const PASSING = [429, 502, 503, 504];

export interface Request {
  method: "GET" | "POST" | "DELETE";
  path: string;
  body?: unknown;
  /** Seconds that the service may hold the request until there is a verdict. */
  wait?: number;
  idempotencyKey?: string;
  /** Set if a second arrival of the request would do something twice. It is then never retried. */
  once?: boolean;
  /** Milliseconds that each try may take, if that is less than usual. */
  timeout?: number;
  signal?: AbortSignal | undefined;
}

/** One caller of one service. */
export class Api {
  readonly url: string;
  readonly #token: string;
  readonly #timeout: number;

  constructor(url: string, token: string, timeout: number) {
    this.url = url;
    this.#token = token;
    this.#timeout = timeout;
  }

  /** Gives a caller of the same service with another token. */
  as(token: string): Api {
    return new Api(this.url, token, this.#timeout);
  }

  /** Sends a request, and again through a short outage. */
  async ask<T>(form: Form<T>, request: Request): Promise<T> {
    const body = request.body === undefined ? null : encode(request.body);
    for (const delay of request.once ? [] : RETRY_DELAYS) {
      try {
        return await this.#send(form, request, body);
      } catch (error) {
        if (!mayPass(error)) throw error;
      }
      await sleep(delay, undefined, { signal: request.signal });
    }
    return this.#send(form, request, body);
  }

  async #send<T>(form: Form<T>, request: Request, body: string | null): Promise<T> {
    const { status, text } = await this.#fetch(request, body);
    const reply = asJson(text);
    const succeeded = status === 200 || status === 201;
    if (succeeded && form(reply)) return reply;
    if (!succeeded && isProblem(reply)) throw new ServiceError(reply.detail, status);
    // The reply is not quoted, since it may hold a token.
    throw new ServiceError(`${this.url} answered ${status}, but not as Remit does`, status);
  }

  async #fetch({ method, path, wait = 0, idempotencyKey, timeout = Infinity, signal }: Request, body: string | null) {
    const headers = new Headers({ Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json" });
    if (idempotencyKey) headers.set("Idempotency-Key", idempotencyKey);
    const deadline = AbortSignal.timeout(Math.min(timeout, this.#timeout) + wait * 1000);
    try {
      const response = await fetch(this.url + path + (wait ? `?wait=${wait}s` : ""), {
        method,
        headers,
        body,
        // The token must go to no other host.
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
      });
      return { status: response.status, text: await response.text() };
    } catch (cause) {
      signal?.throwIfAborted();
      throw new ServiceError(`${this.url} did not answer: ${describe(cause)}`, undefined, { cause });
    }
  }
}

/** Tells whether another try may fare better. One that used up its time is not given as much again. */
function mayPass(error: unknown): boolean {
  if (!(error instanceof ServiceError)) return false;
  if (error.status !== undefined) return PASSING.includes(error.status);
  return !(error.cause instanceof DOMException && error.cause.name === "TimeoutError");
}

function encode(body: unknown): string {
  try {
    return JSON.stringify(body, (_, value: unknown) => {
      if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`it holds ${value}`);
      return value;
    });
  } catch (cause) {
    throw new RemitError(`this cannot be sent as JSON: ${describe(cause)}`, { cause });
  }
}

/** Reads text as JSON where it is that, as the gateway does. */
export function asJson(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** Gives the words of an error's first cause, since those of fetch's own say nothing. */
export function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error instanceof TypeError && error.cause ? describe(error.cause) : error.message || error.name;
}
