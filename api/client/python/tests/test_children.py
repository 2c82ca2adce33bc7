import asyncio
from datetime import timedelta

import pytest

from office import PLAN, READ
from remit import Denied, RemitError

TO_LEE = {"to": "lee@acme.com"}


def test_a_child_does_only_what_its_own_plan_allows_and_ends_alone(service, new_task, office):
    with new_task() as parent:
        with parent.child("Read Website.", permissions=[READ], ttl=timedelta(minutes=1)) as child:
            child.call("get_project", {"project": "Website"}, office.get_project)
            with pytest.raises(Denied):
                child.call("send_email", TO_LEE, office.send_email)
        assert child.state.status == "completed"
        assert service.get(f"/tasks/{child.id}")["parent_id"] == parent.id
        parent.call("send_email", TO_LEE, office.send_email)
    assert office.sent == ["lee@acme.com"]


def test_a_child_gets_nothing_that_its_parent_lacks(new_task, office):
    async def main():
        async with new_task(permissions=[READ]) as parent, parent.child(permissions=PLAN) as child:
            await child.acall("get_project", {"project": "Website"}, office.get_project)
            with pytest.raises(Denied, match="the parent task"):
                await child.acall("send_email", TO_LEE, office.send_email)

    asyncio.run(main())


def test_a_task_that_has_not_started_has_no_children(new_task):
    with pytest.raises(RemitError, match="has not started"):
        new_task().child("Help.")
