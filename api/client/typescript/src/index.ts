/**
 * Puts Remit between an agent and its tools. A tool runs only on an allow, once, with the arguments that were
 * checked. No error stands for an allow.
 */
export { Denied, Pending, RemitError, Repeated, ServiceError } from "./errors.ts";
export { Remit, type RemitOptions, type TaskRequest } from "./remit.ts";
export type { CallOptions, ChildRequest, Task, TaskOptions, Work } from "./task.ts";
export type { Approval, Arguments, Permission, Question, TaskState, Verdict } from "./wire.ts";
