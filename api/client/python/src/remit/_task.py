"""A task as a context manager, blocking or asynchronous."""

import asyncio
import inspect
import ssl
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import timedelta
from functools import cache
from typing import Any, Self, cast, overload

import anyio
import httpx

from remit._child import child_of
from remit._errors import RemitError, ServiceError
from remit._protocol import Protocol
from remit._steps import Steps, adrive, drive
from remit._wire import Question, TaskState


@cache
def _trust() -> ssl.SSLContext:
    """Load the certificates once, which is most of what an httpx client costs."""
    return httpx.create_ssl_context()


class Task:
    """One task, made by `Remit.task` or `Remit.attach`.

    Entering it creates the task and waits until its plan is granted, or raises `Denied`. Leaving it ends the
    task: completed after a normal exit, and revoked after any exception. In between, threads and coroutines may
    share it, whichever way it was entered.

    A task that is paused or detached is left live, for `Remit.attach`.
    """

    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._entered = False
        self._http = httpx.Client(verify=_trust())
        self._pools: dict[asyncio.AbstractEventLoop, httpx.AsyncClient] = {}

    @property
    def id(self) -> str:
        return self._protocol.tokens().id

    @property
    def token(self) -> str:
        """The agent's bearer token, for the gateway at `mcp_url`."""
        if token := self._protocol.tokens().token:
            return token
        raise RemitError("attaching by id gives no token: create the task with `key`, and repeat that to get it again")

    @property
    def mcp_url(self) -> str:
        return f"{self._protocol.api.url}/mcp"

    @property
    def state(self) -> TaskState:
        """The task as of its start, its latest message or its end."""
        return self._protocol.state or self._protocol.tokens()

    @property
    def questions(self) -> list[Question]:
        """What a task that pauses has been found to wait for."""
        return self._protocol.pauses.questions()

    def detach(self) -> None:
        """Leave the task live however the block is left, for `Remit.attach` to go on with."""
        self._protocol.pauses.detached = True

    def call[T](
        self, tool: str, arguments: Mapping[str, Any], run: Callable[..., T], *, call_id: str | None = None
    ) -> T:
        """Check a call, wait for any verdict, and give `run(**canonical_arguments)` once its result is reported.

        Raises `Denied`, `Repeated` or `ServiceError` without calling `run`, and `Pending` if the task pauses.
        """
        if inspect.iscoroutinefunction(run):
            raise TypeError(f"{tool} is asynchronous: use `await task.acall(...)`")
        return cast(T, self._drive(self._call(tool, arguments, run, call_id)))

    @overload
    async def acall[T](
        self, tool: str, arguments: Mapping[str, Any], run: Callable[..., Awaitable[T]], *, call_id: str | None = None
    ) -> T: ...

    @overload
    async def acall[T](
        self, tool: str, arguments: Mapping[str, Any], run: Callable[..., T], *, call_id: str | None = None
    ) -> T: ...

    async def acall(
        self, tool: str, arguments: Mapping[str, Any], run: Callable[..., Any], *, call_id: str | None = None
    ) -> Any:
        """As `call`. A `run` that is not asynchronous is called on the event loop."""
        return await self._adrive(self._call(tool, arguments, run, call_id))

    def message(self, prompt: str, *, permissions: Sequence[Mapping[str, Any]] | None = None) -> None:
        """Plan the user's next message, and wait for the verdict. After `Denied` the task keeps what it had.

        `permissions` is a saved plan that stands in for the model's.
        """
        self._drive(self._protocol.message(prompt, permissions))

    async def amessage(self, prompt: str, *, permissions: Sequence[Mapping[str, Any]] | None = None) -> None:
        """As `message`."""
        await self._adrive(self._protocol.message(prompt, permissions))

    def child(
        self,
        prompt: str | None = None,
        *,
        permissions: Sequence[Mapping[str, Any]] | None = None,
        ttl: str | timedelta | None = None,
    ) -> Task:
        """Describe a child task, for `with` or `async with` to start. It needs a prompt, permissions or both.

        It can do nothing that this task cannot, and ends when this one does. So an agent may write its prompt.
        """
        return Task(child_of(self._protocol, prompt, permissions, ttl))

    def __enter__(self) -> Self:
        self._claim()
        try:
            self._drive(self._protocol.start())
        except BaseException as error:
            self._end(error)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._end(error)

    async def __aenter__(self) -> Self:
        self._claim()
        self._pools[asyncio.get_running_loop()] = httpx.AsyncClient(verify=_trust())
        try:
            await self._adrive(self._protocol.start())
        except BaseException as error:
            await self.__aexit__(None, error, None)
            raise
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        loop = asyncio.get_running_loop()
        # A thread ends the task, since no further cancellation can stop one.
        with anyio.CancelScope(shield=True):
            try:
                await asyncio.shield(loop.run_in_executor(None, self._end, error))
            finally:
                await self._pools.pop(loop).aclose()

    def _call(self, tool: str, arguments: Mapping[str, Any], run: Callable[..., Any], id: str | None) -> Steps[Any]:
        return self._protocol.call(tool, arguments, lambda checked: run(**checked), id, lambda result: result)

    def _claim(self) -> None:
        if self._entered:
            raise RemitError("a task can be entered only once")
        self._entered = True

    def _end(self, cause: BaseException | None) -> None:
        try:
            drive(self._protocol.end(cause), self._http)
        except ServiceError as error:
            warning = f"the task {self.id} may not have ended, and will expire by itself: {error}"
            if cause is None:
                raise ServiceError(warning, error.status) from error
            cause.add_note(warning)
        finally:
            self._http.close()

    def _drive[T](self, steps: Steps[T]) -> T:
        return drive(steps, self._http)

    async def _adrive[T](self, steps: Steps[T]) -> T:
        if pool := self._pools.get(asyncio.get_running_loop()):
            return await adrive(steps, pool)
        # Connections belong to their loop, and this one may be gone before the task ends.
        async with httpx.AsyncClient(verify=_trust()) as http:
            return await adrive(steps, http)
