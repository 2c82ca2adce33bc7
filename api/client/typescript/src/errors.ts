import type { Question } from "./wire.ts";

/** The base of the client's errors. When a call throws one of its own, the tool has not run this time. */
export class RemitError extends Error {
  override name = this.constructor.name;
}

/** A call or a plan was refused. The message is the reason, and is fit to show an agent. */
export class Denied extends RemitError {}

/** The call's id was allowed before, so the call is not run again. */
export class Repeated extends RemitError {}

/** A person has yet to answer, and the task pauses in place of waiting. Call again with the same call id. */
export class Pending extends RemitError {
  readonly question: Question;

  constructor(question: Question) {
    super(`the task ${question.taskId} waits for the approval ${question.approvalId}`);
    this.question = question;
  }
}

/** Remit gave no decision. `status` is that of its reply, if there was one. */
export class ServiceError extends RemitError {
  readonly status: number | undefined;

  constructor(detail: string, status?: number, options?: ErrorOptions) {
    super(detail, options);
    this.status = status;
  }
}
