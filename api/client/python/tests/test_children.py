import asyncio
from datetime import timedelta

import pytest

from office import PLAN
from remit import Denied, RemitError


def test_a_child_does_only_what_both_plans_allow_and_ends_alone(service, new_task):
    with new_task() as parent:
        with parent.child(permissions=PLAN, ttl=timedelta(minutes=1)) as child:
            assert child.call("get_project", {"project": "Website"}, lambda **_: "read") == "read"
        assert service.get(f"/tasks/{child.id}")["parent_id"] == parent.id
        assert child.state.status == "completed"
        with parent.child("Do nothing.", permissions=[]) as idle, pytest.raises(Denied):
            idle.call("get_project", {"project": "Website"}, pytest.fail)
        assert service.get(f"/tasks/{parent.id}")["status"] == "active"


def test_a_child_gets_nothing_that_its_parent_lacks(new_task):
    async def main():
        async with new_task(permissions=[]) as parent, parent.child(permissions=PLAN) as child:
            with pytest.raises(Denied, match="the parent task"):
                await child.acall("get_project", {"project": "Website"}, pytest.fail)

    asyncio.run(main())


def test_a_task_that_has_not_started_has_no_children(new_task):
    with pytest.raises(RemitError, match="has not started"):
        new_task().child("Help.")
