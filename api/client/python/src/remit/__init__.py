"""Puts Remit between a Python agent and its tools.

A tool runs only on an allow, once, with the arguments that were checked. No error stands for an allow.
"""

from remit._catalog import draft_catalog
from remit._client import Remit
from remit._errors import Denied, Pending, RemitError, Repeated, ServiceError
from remit._task import Task
from remit._wire import Question, TaskState

__all__ = [
    "Denied",
    "Pending",
    "Question",
    "Remit",
    "RemitError",
    "Repeated",
    "ServiceError",
    "Task",
    "TaskState",
    "draft_catalog",
]
