"""An orchestrator's way to a service."""

import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal

import httpx

from remit._api import Api
from remit._protocol import Protocol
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
    ) -> Task:
        """Describe a task, for `with` or `async with` to start.

        `prompt` must be the user's own words, and `context` facts that the operator trusts. `permissions` is a
        saved plan, which stands in for the planner's.
        """
        if isinstance(ttl, timedelta):
            ttl = f"{ttl.total_seconds():f}s"
        optional = {"agent": agent, "ttl": ttl, "context": context, "permissions": permissions}
        given = {key: value for key, value in optional.items() if value is not None}
        return Task(Protocol(self._api, {"prompt": prompt, "user": user, "mode": mode, **given}))


def _is_http(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host)
