"""Checks the function tools of an agent built with the OpenAI Agents SDK."""

import copy
import json
from collections.abc import Iterable
from typing import Any

from agents import FunctionTool, RunContextWrapper, RunState, Tool
from agents.tool import maybe_invoke_function_tool_failure_error_function, set_function_tool_failure_error_function
from agents.tool_context import ToolContext

from remit._agent import answer, as_json
from remit._openai_pause import Pauser
from remit._protocol import NO_RESULT
from remit._task import Task

__all__ = ["guard", "resume"]


def guard(task: Task, tools: Iterable[Tool]) -> list[Tool]:
    """Give copies of function tools that run under a task. A call that does not run is answered with the reason.

    The SDK's guardrails cannot replace a call's arguments, so the tools themselves are wrapped.

    If the task pauses, a question becomes one of the run's `interruptions`; see `resume`. Approving an
    interruption is no verdict: the call then waits for one.
    """
    return [_guard(task, tool) for tool in tools]


async def resume[State: RunState[Any, Any]](state: State) -> State:
    """Ready an interrupted run's state for `Runner.run`, which must follow at once, and give it back.

    Remit is asked about each guarded call again. One that has its verdict goes on, to run or to be refused. The
    others stay interrupted, as do those that wait for a tool's own `needs_approval`.
    """
    context = state._context
    for call in state.get_interruptions():
        tools = [tool for tool in call.agent.tools if isinstance(tool, FunctionTool)]
        pauser = next((tool.needs_approval for tool in tools if tool.qualified_name == call.qualified_name), None)
        if not (isinstance(pauser, Pauser) and context and call.name and call.call_id):
            continue
        if context.get_approval_status(call.name, call.call_id, existing_pending=call) is not None:
            continue
        arguments = as_json(call.arguments or "{}")
        if not isinstance(arguments, dict) or await pauser.is_settled(context, arguments, call.call_id):
            state.approve(call)
    return state


def _guard(task: Task, tool: Tool) -> FunctionTool:
    if not isinstance(tool, FunctionTool):
        raise TypeError(f"only function tools can be checked, and {tool!r:.80} is a {type(tool).__name__}")

    async def invoke(context: ToolContext[Any], text: str) -> Any:
        arguments = as_json(text or "{}")
        if not isinstance(arguments, dict):
            return "The arguments must be a JSON object. The call has not run."
        run = _Run(tool, context)
        name, call_id = tool.qualified_name, context.tool_call_id
        # The SDK cannot be interrupted from inside a tool.
        steps = answer(task, name, arguments, call_id, run=run, root=run.root, refuse=str, waits=True)
        try:
            return await task._adrive(steps)
        finally:
            task._protocol.pauses.release(call_id)

    guarded = copy.copy(tool)
    guarded.on_invoke_tool = invoke
    if task._protocol.pause:
        pauser = Pauser(task, tool)
        guarded.needs_approval = pauser
        guarded.is_enabled = pauser.is_enabled
    return guarded


class _Run:
    """One run of a tool. The SDK turns an exception into ordinary output, which must yield nothing."""

    def __init__(self, tool: FunctionTool, context: ToolContext[Any]) -> None:
        self._tool = tool
        self._context = context
        self._failed = False

    async def __call__(self, checked: dict[str, Any]) -> Any:
        watched = set_function_tool_failure_error_function(copy.copy(self._tool), self._fail)
        self._context.tool_arguments = json.dumps(checked)
        return await watched.on_invoke_tool(self._context, self._context.tool_arguments)

    def root(self, output: Any) -> Any:
        return NO_RESULT if self._failed else as_json(output)

    async def _fail(self, context: RunContextWrapper[Any], error: Exception) -> str:
        self._failed = True
        shown = await maybe_invoke_function_tool_failure_error_function(
            function_tool=self._tool, context=context, error=error
        )
        if shown is None:
            raise error
        return shown
