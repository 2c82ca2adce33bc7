import asyncio
import os
import signal
from datetime import timedelta

import anyio
import pytest

from harness import eventually
from office import READ
from remit import Denied, Remit, RemitError, ServiceError


def visit(task, work=lambda: None):
    with task:
        work()


def avisit(task, work=lambda: None):
    async def main():
        async with task:
            work()

    asyncio.run(main())


both_ways = pytest.mark.parametrize("enter", [visit, avisit])


def await_plan(service, task):
    """Wait until the client knows its task, whose plan waits for a verdict."""
    service.pending()
    eventually(lambda: task._protocol.state, "the reply that creates the task")


@both_ways
def test_work_starts_after_the_plan_is_approved_and_the_task_completes(enter, service, new_task, meanwhile):
    task, seen = new_task(mode="interactive", ttl=timedelta(minutes=2)), []
    meanwhile(lambda: (await_plan(service, task), service.decide("approve")))
    enter(task, lambda: seen.append(service.get(f"/tasks/{task.id}")))
    assert [(view["status"], view["ttl"]) for view in seen] == [("active", "2m0s")]
    assert service.status(task.id) == task.state.status == "completed"


@both_ways
def test_a_denied_plan_raises_with_the_reason_and_starts_no_work(enter, service, new_task, meanwhile):
    meanwhile(service.decide, "deny", reason="not today")
    with pytest.raises(Denied, match="not today"):
        enter(new_task(mode="interactive"), lambda: pytest.fail("the work started"))


@both_ways
@pytest.mark.parametrize("fault", [ValueError, KeyboardInterrupt, SystemExit])
def test_any_exception_revokes_the_task_and_passes_on(enter, fault, service, new_task):
    def work():
        raise fault

    task = new_task()
    with pytest.raises(fault):
        enter(task, work)
    assert service.status(task.id) == "revoked"


@both_ways
def test_an_interrupt_while_the_plan_waits_revokes_the_task(enter, service, new_task, meanwhile, request):
    # A shell starts a background job with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    task = new_task(mode="interactive")
    meanwhile(lambda: (await_plan(service, task), os.kill(os.getpid(), signal.SIGINT)))
    with pytest.raises(KeyboardInterrupt):
        enter(task)
    assert service.status(task.id) == "revoked"


@pytest.mark.parametrize("waiting_for", ["plan", "call"])
def test_repeated_cancellation_revokes_the_task(waiting_for, service, new_task, office):
    task = new_task(mode="interactive") if waiting_for == "plan" else new_task([READ], "interactive")

    async def work():
        async with task:
            await task.acall("send_email", {"to": "bob@acme.com"}, office.send_email)

    async def main():
        running = asyncio.create_task(work())
        await asyncio.to_thread(await_plan, service, task)
        while running.cancel():
            await asyncio.sleep(0)
        assert running.cancelled()

    asyncio.run(main())
    assert (service.status(task.id), office.sent) == ("revoked", [])


def test_an_anyio_cancel_scope_ends_only_after_the_task(service, new_task):
    async def main():
        with anyio.CancelScope() as scope:
            async with new_task() as task:
                scope.cancel()
                await anyio.sleep_forever()
        return task.state.status

    assert asyncio.run(main()) == "revoked"


@both_ways
def test_a_task_that_cannot_be_ended_says_so_without_hiding_another_error(enter, doomed, new_task):
    def fail():
        doomed.stop()
        raise ValueError("the agent broke")

    with pytest.raises(ServiceError, match="may not have ended"), new_task(on=doomed):  # noqa: SIM117
        with pytest.raises(ValueError, match=r"(?s)the agent broke.*may not have ended"):
            enter(new_task(on=doomed), fail)


def test_a_follow_up_waits_for_its_verdict_and_adds_only_what_is_approved(service, new_task, office, meanwhile):
    with new_task([READ], "interactive") as task:
        meanwhile(service.decide, "deny", reason="not Bob")
        with pytest.raises(Denied, match="not Bob"):
            task.message("Send an email to bob@acme.com.")
        assert [p["tool"] for p in task.state.permissions] == ["get_project"]
        meanwhile(service.decide, "approve")
        asyncio.run(task.amessage("Do send an email to bob@acme.com."))
        assert [p["tool"] for p in task.state.permissions if p["effect"] != "read"] == ["send_email"]
        task.call("send_email", {"to": "bob@acme.com"}, office.send_email)
    assert office.sent == ["bob@acme.com"]


def test_a_follow_up_takes_a_saved_plan(new_task, office):
    mail = {"tool": "send_email", "arguments": {"to": {"one_of": ["cy@acme.com"]}}}
    with new_task([READ]) as task:
        task.message("And tell Cy.", permissions=[mail])
        task.call("send_email", {"to": "cy@acme.com"}, office.send_email)
    assert office.sent == ["cy@acme.com"]


def test_a_task_works_only_inside_its_one_block(new_task):
    task = new_task()
    with pytest.raises(RemitError, match="has not started"):
        task.call("get_project", {"project": "W"}, pytest.fail)
    visit(task)
    with pytest.raises(Denied, match="has ended"):
        task.call("get_project", {"project": "W"}, pytest.fail)
    with pytest.raises(RemitError, match="only once"):
        visit(task)


def test_a_task_shows_no_token_when_printed(new_task):
    with new_task() as task:
        assert task.token not in f"{task!r} {task.state!r} {task.state.model_dump()}"


def test_bad_settings_name_their_cause(service, new_task, monkeypatch):
    monkeypatch.delenv("REMIT_TOKEN", raising=False)
    for url, token, cause in [
        ("localhost:8080", "t", "URL"),
        (service.url, None, "no token"),
        (service.url, "a\nb", "header"),
    ]:
        with pytest.raises(ValueError, match=cause):
            Remit(url, token)
    with pytest.raises(ServiceError, match="no_such_tool") as refused:
        visit(new_task([{"tool": "no_such_tool"}]))
    assert refused.value.status == 422
    with pytest.raises(ServiceError) as refused:
        visit(Remit(service.url, "wrong").task("Hello.", user="anne"))
    assert refused.value.status == 401
