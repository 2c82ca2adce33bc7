"""The reasons for which a task outlives the block that holds it."""

from collections.abc import Callable, Hashable
from typing import Final

from remit._errors import Pending
from remit._wire import Question

PLAN: Final = object()
"""The holder that stands for a plan which waits for its verdict."""


class Pauses:
    """What is unfinished in a task: its plan, calls by their ids, and frameworks' runs."""

    def __init__(self) -> None:
        self.detached = False
        self._holds: dict[Hashable, Question | None] = {}
        self._conditions: list[Callable[[], bool]] = []

    def hold(self, holder: Hashable, question: Question | None = None) -> None:
        self._holds[holder] = question

    def hold_while(self, condition: Callable[[], bool]) -> None:
        self._conditions.append(condition)

    def release(self, *holders: Hashable) -> None:
        for holder in holders:
            self._holds.pop(holder, None)

    def question(self, holder: Hashable) -> Question | None:
        return self._holds.get(holder)

    def questions(self) -> list[Question]:
        return [question for question in self._holds.copy().values() if question]

    def outlast(self, cause: BaseException | None) -> bool:
        """Tell whether the task stays live when its block is left, by `cause` if that is an exception."""
        if cause is None:
            return self.detached or bool(self._holds) or any(holds() for holds in self._conditions)
        # A framework's interrupt is raised while `Pending` is handled.
        return self.detached or isinstance(cause, Pending) or isinstance(cause.__context__, Pending)
