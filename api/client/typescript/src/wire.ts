/** The service's requests and replies, as api/openapi.yaml describes them. */

export type Arguments = Record<string, unknown>;

/** One permission of a plan. */
export type Permission = { tool: string } & Record<string, unknown>;

/** A task as the service last described it. */
export interface TaskState {
  id: string;
  status: string;
  reason?: string;
  permissions: Permission[];
  refused: Record<string, unknown>[];
  expires_at?: string;
  approval_id?: string;
}

export interface Created extends TaskState {
  token: string;
  enforcer_token?: string;
}

export interface Decision {
  decision: "allow" | "deny" | "pending";
  code?: string;
  reason: string;
  call_id: string;
  arguments: Arguments;
  repeat: boolean;
  approval_id?: string;
}

/** A question to a person, with all that they need to decide it. */
export type Approval = { id: string; status: string; reason?: string } & Record<string, unknown>;

export type Verdict = { decision: "approve" | "deny"; reason?: string } & Record<string, unknown>;

/** What a paused task waits for. It holds no token. One about a plan may name no call. */
export interface Question {
  taskId: string;
  approvalId: string;
  reason: string;
  tool?: string;
  arguments?: Arguments;
  callId?: string;
}

/** Tells whether a reply has the form that the client relies on. */
export type Form<T> = (reply: unknown) => reply is T;

export function isObject(value: unknown): value is Arguments {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function hasText(reply: unknown, ...keys: string[]): reply is Arguments {
  return isObject(reply) && keys.every((key) => typeof reply[key] === "string");
}

export const isState = (reply: unknown): reply is TaskState => hasText(reply, "id", "status");
export const isCreated = (reply: unknown): reply is Created => hasText(reply, "id", "status", "token");
export const isApproval = (reply: unknown): reply is Approval => hasText(reply, "id", "status");
export const isProblem = (reply: unknown): reply is { detail: string } => hasText(reply, "detail");
export const isReceipt = (reply: unknown): reply is { note?: string } => isObject(reply);
export const isDecision = (reply: unknown): reply is Decision =>
  hasText(reply, "decision", "reason", "call_id") && typeof reply.repeat === "boolean" && isObject(reply.arguments);
