"""What the client raises."""

from remit._wire import Question


class RemitError(Exception):
    """The base of the client's errors. When a call raises one of its own, the tool has not run this time."""


class Denied(RemitError):
    """A call or a plan was refused. The text is the reason, and is fit to show an agent."""


class Repeated(RemitError):
    """The call's id was allowed before, so the call is not run again."""


class Pending(RemitError):
    """A person has yet to answer, and the task pauses in place of waiting. Call again with the same call id."""

    def __init__(self, question: Question) -> None:
        super().__init__(f"the task {question.task_id} waits for the approval {question.approval_id}")
        self.question = question


class ServiceError(RemitError):
    """Remit gave no decision. `status` is that of its reply, or None when there was none."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status
