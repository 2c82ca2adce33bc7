"""What the client raises."""


class RemitError(Exception):
    """The base of the client's errors. When a call raises one of its own, the tool has not run this time."""


class Denied(RemitError):
    """A call or a plan was refused. The text is the reason, and is fit to show an agent."""


class Repeated(RemitError):
    """The call's id was allowed before, so the call is not run again."""


class ServiceError(RemitError):
    """Remit gave no decision. `status` is that of its reply, or None when there was none."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status
