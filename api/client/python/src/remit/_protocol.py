"""A task's life and its calls, with no I/O."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final
from urllib.parse import quote

from pydantic_core import to_jsonable_python

from remit._api import Api
from remit._errors import Denied, Pending, RemitError, Repeated
from remit._pauses import PLAN, Pauses
from remit._steps import Steps
from remit._wire import Approval, Created, Decision, Question, Receipt, TaskState

# Seconds that one request waits for a verdict, and that ending a task may take.
POLL = 30
END_TIMEOUT = 10

# The code of a call that is approved, and waits only for the service.
BEING_WRITTEN = "being_written"

NO_RESULT: Final = object()
"""The root of a failed call's result, which yields nothing."""

log = logging.getLogger("remit")


class Protocol:
    """What the client says to the service about one task."""

    def __init__(
        self, api: Api, request: Mapping[str, Any] | str, *, key: str | None = None, pause: bool = False
    ) -> None:
        """`request` describes a new task, or is the id of one to attach to."""
        self.api = api
        self.request = request
        self.route = "/tasks"
        self.created: Created | None = None
        self.state: TaskState | None = None
        self.key = key
        self.pause = pause
        self.pauses = Pauses()
        self._ended = False
        # Decisions that were asked for ahead of their calls, by call id.
        self._early: dict[str, Decision] = {}

    def start(self) -> Steps[None]:
        """Create the task or attach to it, and wait until its plan is granted unless it pauses."""
        if isinstance(self.request, str):
            state = yield from self.api.ask(TaskState, "GET", f"/tasks/{quote(self.request, safe='')}")
            # An orchestrator may do all that its tasks' enforcers may, so no token has to outlive a process.
            self.created = Created(**dict(state), token="", enforcer_token=self.api.token)
        else:
            self.created = yield from self.api.ask(Created, "POST", self.route, self.request, key=self.key)
        yield from self._settle(self.created)

    def message(self, prompt: str, permissions: Sequence[Mapping[str, Any]] | None) -> Steps[None]:
        """Plan the user's next message and wait until what it adds is granted."""
        self._require_live()
        body = {"prompt": prompt} if permissions is None else {"prompt": prompt, "permissions": permissions}
        state = yield from self.api.ask(TaskState, "POST", self._path("/messages"), body)
        yield from self._settle(state)
        if state.approval_id and not self.pause:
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
        *,
        waits: bool = False,
    ) -> Steps[Any]:
        """Check a call, run it once with the canonical arguments, and report `root(result)` before giving it back."""
        early = self._early.pop(call_id or "", None)
        if early and early.decision == "deny":
            raise Denied(early.reason)
        # An early allow is confirmed, since the task may have ended while the call stood in a queue.
        decision = yield from self._decide(tool, arguments, call_id, waits=waits or not self.pause)
        self._require_live()
        if decision.decision != "allow":
            raise Denied(decision.reason)
        if decision.repeat and (early is None or early.repeat):
            raise Repeated(f"the call {decision.call_id} was allowed before, so it is not run again")
        result = yield partial(run, decision.arguments)
        # The tool has run, so an error here would invite a second run. An unreported result only grants less.
        try:
            note = yield from self._report(self._enforcer(), decision.call_id, root(result))
        except (RemitError, ValueError) as error:
            note = str(error)
        if note:
            log.warning("the result of %s yields nothing: %s", tool, note)
        return result

    def check_early(self, tool: str, arguments: Mapping[str, Any], call_id: str) -> Steps[None]:
        """Raise `Pending` if a call needs a person, for a framework that must know before it makes the call."""
        if call_id not in self._early:
            decision = yield from self._decide(tool, arguments, call_id, waits=False)
            self._early.setdefault(call_id, decision)

    def require_plan(self) -> Steps[None]:
        """Raise `Pending` while a plan waits for its verdict, and `Denied` if that ended the task."""
        if self.state and self.state.approval_id:
            yield from self._settle((yield from self.api.ask(TaskState, "GET", self._path())))
        if question := self.pauses.question(PLAN):
            raise Pending(question)

    def end(self, cause: BaseException | None) -> Steps[None]:
        """Complete the task, or revoke it after an exception, if it was created and is not to go on later."""
        self._ended = True
        if self.created and not self.pauses.outlast(cause):
            method, path = ("POST", self._path("/complete")) if cause is None else ("DELETE", self._path())
            api = replace(self.api, timeout=min(self.api.timeout, END_TIMEOUT))
            self.state = yield from api.ask(TaskState, method, path)

    def tokens(self) -> Created:
        if self.created is None:
            raise RemitError("the task has not started: enter it with `with` or `async with`")
        return self.created

    def _enforcer(self) -> Api:
        return replace(self.api, token=self.tokens().enforcer_token)

    def _decide(self, tool: str, arguments: Mapping[str, Any], call_id: str | None, *, waits: bool) -> Steps[Decision]:
        """Give an allow or a denial. Unless it `waits`, a question raises `Pending`."""
        self._require_live()
        check = {"tool": tool, "arguments": dict(arguments), "call_id": call_id or ""}
        wait = POLL if waits else 0
        while True:
            decision = yield from self._enforcer().ask(Decision, "POST", self._path("/check"), check, wait)
            if decision.decision != "pending":
                self.pauses.release(PLAN, decision.call_id)
                return decision
            check["call_id"] = decision.call_id
            if not waits and decision.code != BEING_WRITTEN:
                question = Question(
                    task_id=self.tokens().id,
                    approval_id=decision.approval_id,
                    reason=decision.reason,
                    tool=tool,
                    arguments=decision.arguments,
                    call_id=decision.call_id,
                )
                self.pauses.hold(decision.call_id, question)
                raise Pending(question)
            wait = POLL if waits else 1

    def _require_live(self) -> None:
        # This holds even when the service never heard of the end.
        if self._ended:
            raise Denied("the task has ended")

    def _path(self, rest: str = "") -> str:
        return f"/tasks/{self.tokens().id}{rest}"

    def _settle(self, state: TaskState) -> Steps[None]:
        self.state = state
        if self.pause and state.approval_id:
            reason = "the plan waits for its user's approval"
            self.pauses.hold(PLAN, Question(task_id=state.id, approval_id=state.approval_id, reason=reason))
            return
        self.pauses.release(PLAN)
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
