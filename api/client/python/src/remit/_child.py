"""What differs for a child task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from remit._protocol import Protocol


def child_of(
    parent: Protocol, prompt: str | None, permissions: Sequence[Mapping[str, Any]] | None, ttl: str | timedelta | None
) -> Protocol:
    """Describe a child of a task that has started."""
    if isinstance(ttl, timedelta):
        ttl = f"{ttl.total_seconds():f}s"
    optional = {"prompt": prompt, "permissions": permissions, "ttl": ttl}
    # With the enforcer's token, the user is told that the agent wrote the prompt, as it most often has.
    enforcer = replace(parent.api, token=parent.tokens().enforcer_token)
    child = Protocol(enforcer, {key: value for key, value in optional.items() if value is not None})
    child.route = f"/tasks/{parent.tokens().id}/children"
    return child
