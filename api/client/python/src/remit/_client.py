"""An orchestrator's way to a service."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal
from urllib.parse import quote

import httpx
from pydantic import RootModel

from remit._api import Api
from remit._protocol import Protocol
from remit._steps import drive
from remit._task import Task


class Remit:
    """A service and an orchestrator's token, by default from REMIT_URL and REMIT_TOKEN.

    `timeout` bounds each request in seconds, besides its wait for a verdict. It must outlast the planner.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, timeout: float = 200) -> None:
        url = url or os.environ.get("REMIT_URL") or "http://127.0.0.1:8080"
        token = (token or os.environ.get("REMIT_TOKEN", "")).strip()
        if not _is_http(url):
            raise ValueError(f"{url!r} is not an http or https URL")
        if not token:
            raise ValueError("there is no token: pass an orchestrator's, or set REMIT_TOKEN")
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token holds a character that a header cannot carry")
        self._api = Api(url.rstrip("/"), token, timeout)

    def task(
        self,
        prompt: str,
        *,
        user: str,
        agent: str | None = None,
        mode: Literal["interactive", "autonomous"] = "interactive",
        ttl: str | timedelta | None = None,
        context: Mapping[str, Any] | None = None,
        permissions: Sequence[Mapping[str, Any]] | None = None,
        key: str | None = None,
        pause: bool = False,
    ) -> Task:
        """Describe a task, for `with` or `async with` to start.

        `prompt` must be the user's own words, and `context` facts that the operator trusts. `permissions` is a
        saved plan, which stands in for the planner's.

        The same request under the same `key` gives the same task and tokens, in any process. With `pause`, a
        question pauses the run and leaves the task live, in place of being waited for.
        """
        if isinstance(ttl, timedelta):
            ttl = f"{ttl.total_seconds():f}s"
        optional = {"agent": agent, "ttl": ttl, "context": context, "permissions": permissions}
        given = {name: value for name, value in optional.items() if value is not None}
        request = {"prompt": prompt, "user": user, "mode": mode, **given}
        # A hash lets any text be a key, although it travels in a header.
        hashed = hashlib.sha256(key.encode()).hexdigest() if key else None
        return Task(Protocol(self._api, request, key=hashed, pause=pause))

    def attach(self, task_id: str, *, pause: bool = False) -> Task:
        """Go on with a task that this orchestrator created, in any process. Entering one that has ended is `Denied`."""
        if not task_id:
            raise ValueError("the task's id is empty")
        return Task(Protocol(self._api, task_id, pause=pause))

    def approval(self, approval_id: str) -> dict[str, Any]:
        """Give an approval, with all that a person needs to decide it."""
        return self._about_approval("GET", approval_id)

    def decide(self, approval_id: str, decision: Literal["approve", "deny"], **verdict: Any) -> dict[str, Any]:
        """Give a verdict, which takes the approver's own token. `verdict` may hold `reason`, `scope` and so on."""
        return self._about_approval("POST", approval_id, "/decision", {"decision": decision, **verdict})

    def _about_approval(self, method: str, approval_id: str, rest: str = "", body: Any = None) -> dict[str, Any]:
        path = f"/approvals/{quote(approval_id, safe='')}{rest}"
        with httpx.Client() as http:
            return drive(self._api.ask(RootModel[dict[str, Any]], method, path, body), http).root


def _is_http(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host)
