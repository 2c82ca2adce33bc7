"""Lets logic be written once for blocking and asynchronous callers.

The logic is a generator that yields each request to send or function to call, and is given the outcome.
That of a request is its response or its error; a function's error goes straight to the caller.
"""

import inspect
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import httpx

type Step = httpx.Request | Callable[[], Any]
type Steps[T] = Generator[Step, Any, T]

# httpx raises RuntimeError once it is closed, as when the task ends while a tool runs in another thread.
_UNSENT = (httpx.HTTPError, RuntimeError)


def drive[T](steps: Steps[T], http: httpx.Client) -> T:
    """Take the steps, blocking on each."""
    outcome: Any = None
    while not isinstance(step := _advance(steps, outcome), _Done):
        if not isinstance(step, httpx.Request):
            outcome = step()
            continue
        try:
            outcome = http.send(step)
        except _UNSENT as error:
            outcome = error
    return step.value


async def adrive[T](steps: Steps[T], http: httpx.AsyncClient) -> T:
    """Take the steps, awaiting each that can be awaited."""
    outcome: Any = None
    while not isinstance(step := _advance(steps, outcome), _Done):
        if not isinstance(step, httpx.Request):
            outcome = step()
            if inspect.isawaitable(outcome):
                outcome = await outcome
            continue
        try:
            outcome = await http.send(step)
        except _UNSENT as error:
            outcome = error
    return step.value


@dataclass
class _Done[T]:
    value: T


def _advance[T](steps: Steps[T], outcome: Any) -> Step | _Done[T]:
    try:
        return steps.send(outcome)
    except StopIteration as done:
        return _Done(done.value)
