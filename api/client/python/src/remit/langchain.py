"""Middleware that checks a LangChain agent's tool calls."""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import ToolMessage
from langgraph.types import Command

from remit._agent import answer, as_json
from remit._protocol import NO_RESULT
from remit._steps import Steps
from remit._task import Task

__all__ = ["RemitMiddleware"]

type Outcome = ToolMessage | Command[Any]


class RemitMiddleware(AgentMiddleware[Any, Any]):
    """Runs each tool call under a task. A call that does not run is answered with an error message.

    Put it last in the list, so that no other middleware changes a call after its check.
    """

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]) -> Outcome:
        return self._task._drive(self._steps(request, handler))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        return await self._task._adrive(self._steps(request, handler))

    def _steps(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Steps[Outcome]:
        call = request.tool_call
        return answer(
            self._task,
            call["name"],
            call["args"],
            call["id"],
            run=lambda checked: handler(request.override(tool_call={**call, "args": checked})),
            root=lambda outcome: _root(outcome, call["id"]),
            refuse=lambda text: ToolMessage(text, name=call["name"], tool_call_id=call["id"], status="error"),
        )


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
