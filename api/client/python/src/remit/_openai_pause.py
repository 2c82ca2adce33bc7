"""Turns Remit's questions into the interruptions of the OpenAI Agents SDK."""

import inspect
from collections.abc import Callable
from typing import Any

from agents import FunctionTool, RunContextWrapper

from remit._errors import Pending, RemitError
from remit._task import Task


class Pauser:
    """The `needs_approval` of one guarded tool. It also keeps the task live while the tool's run is interrupted."""

    def __init__(self, task: Task, tool: FunctionTool) -> None:
        self._task = task
        self._tool = tool
        self._pauses = task._protocol.pauses
        self._interrupted: set[str] = set()
        self._latest: RunContextWrapper[Any] | None = None
        self._pauses.hold_while(self._has_unanswered_call)

    async def __call__(self, context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        try:
            return await self._interrupts(context, arguments, call_id)
        except RemitError:
            # The call is checked again, and the model is told why it did not run.
            self._pauses.release(call_id)
            return False

    async def is_settled(self, context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        """Tell whether an interrupted call now has Remit's decision. Through an outage it stays interrupted."""
        try:
            return not await self._interrupts(context, arguments, call_id)
        except RemitError:
            return False

    async def is_enabled(self, context: RunContextWrapper[Any], agent: Any) -> bool:
        """Give the tool's own setting. The SDK asks on each turn, which is the only sign of what a run does."""
        rejected = [id for id in self._interrupted if context.is_tool_approved(self._tool.name, id) is False]
        self._pauses.release(*rejected)
        self._latest = context
        return await _setting(self._tool.is_enabled, context, agent)

    def _has_unanswered_call(self) -> bool:
        """Notice what the SDK interrupts without asking: a malformed call, or one that was interrupted before."""
        calls = self._latest._tool_invocations.values() if self._latest else ()
        return not all(call.completed for call in calls)

    async def _interrupts(self, context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        self._interrupted.add(call_id)
        self._pauses.hold(call_id)
        if await _setting(self._tool.needs_approval, context, arguments, call_id):
            return True
        try:
            await self._task._adrive(self._task._protocol.check_early(self._tool.qualified_name, arguments, call_id))
        except Pending:
            return True
        self._pauses.release(call_id)
        return False


async def _setting(setting: bool | Callable[..., Any], *arguments: Any) -> bool:
    """Give the value of a tool's own setting, which may be a function and may be asynchronous."""
    value = setting(*arguments) if callable(setting) else setting
    return bool(await value if inspect.isawaitable(value) else value)
