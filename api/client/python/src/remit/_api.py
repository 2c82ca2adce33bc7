"""One request to the service, and its errors."""

import json
from dataclasses import dataclass, field
from typing import Any

import httpx
from pydantic import BaseModel, ValidationError

from remit._errors import RemitError, ServiceError
from remit._steps import Steps
from remit._wire import Problem


@dataclass(frozen=True)
class Api:
    """One caller of one service."""

    url: str
    token: str = field(repr=False)
    timeout: float

    def ask[Reply: BaseModel](
        self, reply: type[Reply], method: str, path: str, body: Any = None, wait: int = 0, key: str | None = None
    ) -> Steps[Reply]:
        """Send a request, which the service may hold for `wait` seconds until there is a verdict."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        if key:
            headers["Idempotency-Key"] = key
        request = httpx.Request(
            method,
            f"{self.url}{path}?wait={wait}s" if wait else self.url + path,
            content=None if body is None else _encode(body),
            headers=headers,
            extensions={"timeout": httpx.Timeout(self.timeout, read=self.timeout + wait).as_dict()},
        )
        response: httpx.Response | Exception = yield request
        if isinstance(response, Exception):
            raise ServiceError(f"{self.url} did not answer: {str(response) or type(response).__name__}") from response
        status = response.status_code
        try:
            if status in (200, 201):
                return reply.model_validate_json(response.content)
            raise ServiceError(Problem.model_validate_json(response.content).detail, status)
        except ValidationError:
            # The validator's own error quotes the reply, which may hold a token.
            raise ServiceError(f"{self.url} answered {status}, but not as Remit does", status) from None


def _encode(body: Any) -> bytes:
    try:
        return json.dumps(body, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise RemitError(f"this cannot be sent as JSON: {error}") from error
