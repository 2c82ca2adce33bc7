"""A task's life and its calls, with no I/O."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

from pydantic_core import to_jsonable_python

from remit._api import Api
from remit._errors import Denied, RemitError, Repeated
from remit._steps import Steps
from remit._wire import Approval, Created, Decision, Receipt, TaskState

# Seconds that one request waits for a verdict, and that ending a task may take.
POLL = 30
END_TIMEOUT = 10

NO_RESULT: Final = object()
"""The root of a failed call's result, which yields nothing."""

log = logging.getLogger("remit")


class Protocol:
    """What the client says to the service about one task."""

    def __init__(self, api: Api, request: Mapping[str, Any]) -> None:
        self.api = api
        self.request = request
        self.route = "/tasks"
        self.created: Created | None = None
        self.state: TaskState | None = None
        self._ended = False

    def start(self) -> Steps[None]:
        """Create the task and wait until its plan is granted."""
        self.created = yield from self.api.ask(Created, "POST", self.route, self.request)
        yield from self._settle(self.created)

    def message(self, prompt: str, permissions: Sequence[Mapping[str, Any]] | None) -> Steps[None]:
        """Plan the user's next message and wait until what it adds is granted."""
        self._require_live()
        body = {"prompt": prompt} if permissions is None else {"prompt": prompt, "permissions": permissions}
        state = yield from self.api.ask(TaskState, "POST", self._path("/messages"), body)
        yield from self._settle(state)
        if state.approval_id:
            approval = yield from self.api.ask(Approval, "GET", f"/approvals/{state.approval_id}")
            if approval.status != "approved":
                raise Denied(_because(f"the request for this message's permissions is {approval.status}", approval))

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        run: Callable[[dict[str, Any]], Any],
        call_id: str | None,
        root: Callable[[Any], Any],
    ) -> Steps[Any]:
        """Check a call, run it once with the canonical arguments, and report `root(result)` before giving it back."""
        self._require_live()
        enforcer = replace(self.api, token=self.tokens().enforcer_token)
        check = {"tool": tool, "arguments": dict(arguments), "call_id": call_id or ""}
        while True:
            decision = yield from enforcer.ask(Decision, "POST", self._path("/check"), check, POLL)
            if decision.decision != "pending":
                break
            check["call_id"] = decision.call_id
        self._require_live()
        if decision.decision != "allow":
            raise Denied(decision.reason)
        if decision.repeat:
            raise Repeated(f"the call {decision.call_id} was allowed before, so it is not run again")
        result = yield partial(run, decision.arguments)
        # The tool has run, so an error here would invite a second run. An unreported result only grants less.
        try:
            note = yield from self._report(enforcer, decision.call_id, root(result))
        except (RemitError, ValueError) as error:
            note = str(error)
        if note:
            log.warning("the result of %s yields nothing: %s", tool, note)
        return result

    def end(self, *, completed: bool) -> Steps[None]:
        """Complete or revoke the task, if it was created."""
        self._ended = True
        if self.created:
            method, path = ("POST", self._path("/complete")) if completed else ("DELETE", self._path())
            api = replace(self.api, timeout=min(self.api.timeout, END_TIMEOUT))
            self.state = yield from api.ask(TaskState, method, path)

    def tokens(self) -> Created:
        if self.created is None:
            raise RemitError("the task has not started: enter it with `with` or `async with`")
        return self.created

    def _require_live(self) -> None:
        # This holds even when the service never heard of the end.
        if self._ended:
            raise Denied("the task has ended")

    def _path(self, rest: str = "") -> str:
        return f"/tasks/{self.tokens().id}{rest}"

    def _settle(self, state: TaskState) -> Steps[None]:
        self.state = state
        while state.approval_id or state.status == "pending_approval":
            log.info("the task %s waits for the approval %s", state.id, state.approval_id)
            self.state = state = yield from self.api.ask(TaskState, "GET", self._path(), wait=POLL)
        if state.status != "active":
            raise Denied(_because(f"the task is {state.status}", state))

    def _report(self, enforcer: Api, call_id: str, root: Any) -> Steps[str]:
        if root is NO_RESULT:
            return ""
        if isinstance(root, Iterator):
            return "it is an iterator, which reporting would use up"
        body = {"call_id": call_id, "result": to_jsonable_python(root, fallback=str, inf_nan_mode="null")}
        receipt = yield from enforcer.ask(Receipt, "POST", self._path("/results"), body)
        return receipt.note


def _because(what: str, reply: TaskState | Approval) -> str:
    return f"{what}: {reply.reason}" if reply.reason else what
