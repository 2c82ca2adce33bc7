"""The service's replies, as api/openapi.yaml describes them. Fields that the client has no use for are dropped."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field


class TaskState(BaseModel, frozen=True):
    """A task as the service last described it."""

    id: str
    status: str
    reason: str = ""
    permissions: list[dict[str, Any]]
    refused: list[dict[str, Any]]
    expires_at: datetime | None = None
    approval_id: str = ""


class Created(TaskState, frozen=True):
    token: str = Field(repr=False, exclude=True)
    enforcer_token: str = Field(repr=False, exclude=True)


class Decision(BaseModel):
    decision: Literal["allow", "deny", "pending"]
    reason: str
    call_id: str
    arguments: dict[str, Any]
    repeat: bool
    code: str = ""
    approval_id: str = ""


class Question(BaseModel, frozen=True):
    """What a paused task waits for. It holds no token. One about a plan may name no call."""

    task_id: str
    approval_id: str
    reason: str
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    call_id: str | None = None


class Approval(BaseModel):
    status: str
    reason: str = ""


class Receipt(BaseModel):
    note: str = ""


class Problem(BaseModel):
    detail: str
