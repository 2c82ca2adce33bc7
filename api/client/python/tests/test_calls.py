import asyncio
from dataclasses import dataclass
from datetime import date
from http.server import BaseHTTPRequestHandler

import pytest

from harness import eventually
from office import PROJECT, READ
from remit import Denied, Remit, RemitError, Repeated, ServiceError, _protocol

WEBSITE = {"project": "Website"}


@pytest.fixture(params=["blocking", "async"])
def call(request):
    """Make a call in one of the two ways."""

    def acall(task, tool, arguments, run, **options):
        async def later(**checked):
            return run(**checked)

        return asyncio.run(task.acall(tool, arguments, later, **options))

    return acall if request.param == "async" else lambda task, *args, **options: task.call(*args, **options)


def test_a_reported_field_can_be_used_and_a_planted_address_cannot(call, new_task, office):
    with new_task() as task:
        with pytest.raises(Denied, match="outside the task's plan"):
            call(task, "send_email", {"to": "lee@acme.com"}, office.send_email)
        assert call(task, "get_project", WEBSITE, office.get_project) is PROJECT
        with pytest.raises(Denied):
            call(task, "send_email", {"to": "eve@evil.example"}, office.send_email)
        assert call(task, "send_email", {"to": "lee@acme.com"}, office.send_email) == "sent"
    assert office.sent == ["lee@acme.com"]


def test_the_tool_gets_the_canonical_arguments(call, new_task):
    pay = {"tool": "send_money", "arguments": {"account": {"one_of": ["A1"]}, "amount": {"max": 20}}}
    mail = {"tool": "send_email", "arguments": {"to": {"one_of": ["lee@acme.com"]}}}
    with new_task([pay, mail]) as task:
        assert call(task, "send_money", {"account": "A1", "amount": 9.5}, dict) == {"account": "A1", "amount": 9.5}
        assert call(task, "send_email", {"to": "LEE@acme.com"}, dict) == {"to": "lee@acme.com"}


def test_a_repeat_does_not_run_again(call, new_task):
    with new_task() as task:
        assert call(task, "get_project", WEBSITE, dict, call_id="one") == WEBSITE
        with pytest.raises(Repeated):
            call(task, "get_project", WEBSITE, pytest.fail, call_id="one")


def test_a_pending_call_waits_through_several_polls_and_runs_once(
    call, service, new_task, office, meanwhile, monkeypatch
):
    def approve_late():
        eventually(lambda: len(service.audit(task.id, "call.checked")) > 1, "a second poll")
        service.decide("approve")

    monkeypatch.setattr(_protocol, "POLL", 1)
    with new_task([READ], "interactive") as task:
        meanwhile(approve_late)
        call(task, "send_email", {"to": "bob@acme.com"}, office.send_email)
    assert office.sent == ["bob@acme.com"]
    assert len({entry["call_id"] for entry in service.audit(task.id, "call.checked")}) == 1


def test_a_denied_escalation_gives_the_users_reason(call, service, new_task, meanwhile):
    with new_task([READ], "interactive") as task:
        meanwhile(service.decide, "deny", reason="ask Lee instead")
        with pytest.raises(Denied, match="ask Lee instead"):
            call(task, "send_email", {"to": "bob@acme.com"}, pytest.fail)


def test_a_tools_own_error_passes_on_and_reports_nothing(call, service, new_task):
    def broken(project):
        raise RuntimeError("the disk is full")

    with new_task() as task, pytest.raises(RuntimeError, match="the disk is full"):
        call(task, "get_project", WEBSITE, broken)
    assert service.audit(task.id, "call.reported") == []


def test_a_dataclass_yields_as_its_fields(new_task, office):
    @dataclass
    class Project:
        lead: dict
        due: date
        handle: object

    with new_task() as task:
        task.call("get_project", WEBSITE, lambda project: Project(PROJECT["lead"], date(2030, 1, 1), object()))
        assert task.call("send_email", {"to": "lee@acme.com"}, office.send_email) == "sent"


def test_a_result_that_cannot_be_reported_is_returned_whole_and_yields_nothing(new_task, caplog):
    large = {**PROJECT, "log": "x" * 2**20}
    with new_task() as task:
        assert task.call("get_project", WEBSITE, lambda project: large) is large
        assert list(task.call("get_project", WEBSITE, lambda project: iter([1, 2]))) == [1, 2]
        with pytest.raises(Denied):
            task.call("send_email", {"to": "lee@acme.com"}, pytest.fail)
    assert "yields nothing: it is an iterator" in caplog.text
    assert "yields nothing: the body is larger than 1 MiB" in caplog.text


def test_parallel_calls_keep_to_the_budget(new_task):
    async def main():
        async with new_task([{**READ, "max_calls": 3}]) as task:
            calls = [task.acall("get_project", WEBSITE, dict) for _ in range(10)]
            return await asyncio.gather(*calls, return_exceptions=True)

    assert sorted(type(outcome).__name__ for outcome in asyncio.run(main())) == ["Denied"] * 7 + ["dict"] * 3


def test_a_call_that_cannot_be_made_names_its_cause(new_task):
    with new_task() as task:
        with pytest.raises(RemitError, match="cannot be sent as JSON"):
            task.call("get_project", {"project": float("nan")}, pytest.fail)
        with pytest.raises(Denied, match="does not declare"):
            task.call("get_project", {**WEBSITE, "force": True}, pytest.fail)
        with pytest.raises(TypeError, match="acall"):
            task.call("get_project", WEBSITE, asyncio.sleep)


def test_nothing_runs_while_the_service_is_down(call, doomed, new_task):
    with pytest.raises(ServiceError, match="may not have ended"), new_task(on=doomed) as task:  # noqa: PT012
        doomed.stop()
        with pytest.raises(ServiceError, match="did not answer"):
            call(task, "get_project", WEBSITE, pytest.fail)


@pytest.mark.parametrize(
    ("status", "body"), [(200, b"<html>"), (200, b"{}"), (200, b'{"decision": "allow"}'), (502, b""), (307, b"")]
)
def test_nothing_runs_on_a_reply_that_is_no_decision(status, body, serve):
    started = b'{"id": "t", "status": "active", "permissions": [], "refused": [], "token": "a", "enforcer_token": "b"}'

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            checks = "/check" in self.path
            self.send_response(status if checks else 200)
            self.end_headers()
            self.wfile.write(body if checks else started)

    with (
        Remit(serve(Proxy), "token").task("Hello.", user="anne") as task,
        pytest.raises(ServiceError, match="not as Remit"),
    ):
        task.call("get_project", WEBSITE, pytest.fail)
