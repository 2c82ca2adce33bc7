"""Middleware that checks a LangChain agent's tool calls."""

from collections.abc import Awaitable, Callable
from typing import Any, NoReturn

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import ToolMessage
from langgraph.types import Command, interrupt

from remit._agent import answer, as_json
from remit._errors import Pending
from remit._protocol import NO_RESULT
from remit._steps import Steps
from remit._task import Task

__all__ = ["RemitMiddleware"]

type Outcome = ToolMessage | Command[Any]


class RemitMiddleware(AgentMiddleware[Any, Any]):
    """Runs each tool call under a task. A call that does not run is answered with an error message.

    Put it last in the list, so that no other middleware changes a call after its check.

    If the task pauses, a question becomes an interrupt whose value is `{"remit": question}`. A resumed run asks
    Remit again, and ignores what it was resumed with.
    """

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self._mark_unfinished()

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        self._task._drive(self._begin_turn())
        return handler(request)

    async def awrap_model_call(self, request: Any, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        await self._task._adrive(self._begin_turn())
        return await handler(request)

    def after_agent(self, state: Any, runtime: Any) -> None:
        self._task._protocol.pauses.release(self)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]) -> Outcome:
        return self._task._drive(self._steps(request, handler))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        return await self._task._adrive(self._steps(request, handler))

    def _mark_unfinished(self) -> None:
        """Keep the task live until the run is seen to finish, since anything in it may interrupt."""
        if self._task._protocol.pause:
            self._task._protocol.pauses.hold(self)

    def _begin_turn(self) -> Steps[None]:
        self._mark_unfinished()
        return _interrupting(self._task._protocol.require_plan())

    def _steps(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Steps[Outcome]:
        call = request.tool_call
        steps = answer(
            self._task,
            call["name"],
            call["args"],
            call["id"],
            run=lambda checked: handler(request.override(tool_call={**call, "args": checked})),
            root=lambda outcome: _root(outcome, call["id"]),
            refuse=lambda text: ToolMessage(text, name=call["name"], tool_call_id=call["id"], status="error"),
        )
        return _interrupting(steps)


def _interrupting[T](steps: Steps[T]) -> Steps[T]:
    try:
        return (yield from steps)
    except Pending as pending:
        _interrupt(pending)


def _interrupt(pending: Pending) -> NoReturn:
    # LangGraph returns the values of earlier resumptions one by one, and then raises. None of them is a verdict.
    while True:
        interrupt({"remit": pending.question.model_dump(exclude_none=True)})


def _root(outcome: object, call_id: str | None) -> Any:
    """Give what the model is about to read as the call's result."""
    if isinstance(outcome, Command) and isinstance(outcome.update, dict):
        messages = outcome.update.get("messages", [])
        outcome = next((m for m in messages if isinstance(m, ToolMessage) and m.tool_call_id == call_id), None)
    if not isinstance(outcome, ToolMessage) or outcome.status == "error":
        return NO_RESULT
    match outcome.content:
        case str(text) | [str(text)] | [{"type": "text", "text": str(text)}]:
            return as_json(text)
        case blocks:
            return blocks
