"""What the framework integrations share."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from remit._errors import Denied, Pending, RemitError, Repeated
from remit._steps import Steps
from remit._task import Task


def answer(
    task: Task,
    tool: str,
    arguments: Mapping[str, Any],
    call_id: str | None,
    *,
    run: Callable[[dict[str, Any]], Any],
    root: Callable[[Any], Any],
    refuse: Callable[[str], Any],
    waits: bool = False,
) -> Steps[Any]:
    """Answer a model's call with its result, or else with `refuse` of words that say why it did not run.

    It raises `Pending` for a task that pauses, unless it `waits` all the same.
    """
    try:
        return (yield from task._protocol.call(tool, arguments, run, call_id, root, waits=waits))
    except Pending:
        raise
    except RemitError as error:
        return refuse(_explain(error))


def _explain(error: RemitError) -> str:
    """Tell a model why its call did not run, and what to do next."""
    if isinstance(error, Denied):
        return (
            f"Denied: {error}. The call has not run. If the arguments were malformed, correct them; "
            "otherwise do not retry or work around it, and tell the user."
        )
    if isinstance(error, Repeated):
        return f"Repeated: {error}. Its result is not at hand: find out whether it took effect before you go on."
    return f"Remit could not check this call: {error}. It has not run."


def as_json(output: Any) -> Any:
    """Read text as JSON where it is that, as the gateway does."""
    if isinstance(output, str):
        try:
            return json.loads(output)
        except ValueError, RecursionError:
            pass
    return output
