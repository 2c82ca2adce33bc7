"""Runs that pause in one process and go on in another, from the real frameworks' checkpoints on disk."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from harness import TOKENS, eventually
from office import READ

TO_LEE = {"tool": "send_email", "arguments": {"to": {"one_of": ["lee@acme.com"]}}}
pytestmark = pytest.mark.usefixtures("no_questions_left")
both = pytest.mark.parametrize("loop", ["langgraph", "openai-agents"])


class Run:
    def __init__(self, service, loop, folder):
        self.service, self.loop, self.folder = service, loop, folder
        self.options = {"plan": [READ], "to": ["bob@acme.com"]}

    def leg(self, **more):
        command = [sys.executable, Path(__file__).with_name("worker.py"), self.loop, self.folder]
        env = {"REMIT_URL": self.service.url, "REMIT_TOKEN": TOKENS["REMIT_TOKEN"]}
        options = json.dumps(self.options | more)
        done = subprocess.run([*command, options], env=env, capture_output=True, timeout=80, check=False)
        assert done.returncode == (9 if more.get("crash") else 0), done.stderr.decode()
        return json.loads(done.stdout or "null")

    def decide(self, approval_id, decision, **verdict):
        self.service.approver.decide(approval_id, decision, **verdict)

    @property
    def id(self):
        return (self.folder / "task").read_text()

    @property
    def status(self):
        return self.service.status(self.id)

    @property
    def sent(self):
        record = self.folder / "sent"
        return record.read_text().split() if record.exists() else []

    @property
    def asked(self):
        approvals = self.service.get("/approvals", task_id=self.id)["items"]
        return [approval for approval in approvals if approval["kind"] == "escalation"]


@pytest.fixture
def run(service, loop, tmp_path):
    return Run(service, loop, tmp_path)


@pytest.mark.parametrize("loop", ["langgraph", "langgraph-async", "openai-agents"])
def test_a_plan_and_parallel_calls_pause_and_each_call_is_asked_about_and_run_once(run):
    run.options = {"plan": [TO_LEE], "to": ["lee@acme.com", "BOB@acme.com", "eve@evil.example"]}
    [plan] = set(run.leg()["waits"])
    assert (run.status, run.sent) == ("pending_approval", [])
    run.decide(plan, "approve")

    waits = run.leg()["waits"]
    assert (run.status, run.sent) == ("active", ["lee@acme.com"])
    about = {approval["arguments"]["to"]: approval["id"] for approval in run.asked}
    assert waits == sorted(about.values())
    run.decide(about["bob@acme.com"], "approve")

    assert run.leg() == {"waits": [about["eve@evil.example"]]}
    run.decide(about["eve@evil.example"], "deny", reason="not her")

    lee, bob, eve = run.leg()["told"]
    assert (lee, bob) == ("sent", "sent")
    assert "not her" in eve
    assert (run.status, run.sent, len(run.asked)) == ("completed", ["lee@acme.com", "bob@acme.com"], 2)
    stored = b"".join(path.read_bytes() for path in run.folder.iterdir())
    assert f"{run.id}.".encode() not in stored  # Both of a task's tokens hold this.
    assert TOKENS["REMIT_TOKEN"].encode() not in stored


@pytest.mark.parametrize("loop", ["langgraph"])
def test_resuming_with_approve_is_no_verdict(run):
    paused = run.leg()
    assert run.leg(approve=True) == paused
    assert (run.status, run.sent, len(run.asked)) == ("active", [], 1)


@pytest.mark.parametrize("loop", ["openai-agents"])
def test_approving_an_interruption_is_no_verdict(run, service, meanwhile):
    [question] = run.leg()["waits"]
    resumed = meanwhile(run.leg, approve=True)
    eventually(lambda: len(service.audit(run.id, "call.checked")) > 1, "the resumed call's check", 80)
    run.decide(question, "deny")
    assert resumed.result()["told"][0].startswith("Denied")
    assert run.sent == []


@pytest.mark.parametrize("loop", ["openai-agents"])
def test_a_state_that_is_run_as_it_is_stays_paused_and_keeps_its_task(run):
    run.leg()
    assert "waits" in run.leg(as_it_is=True)
    assert (run.status, run.sent) == ("active", [])


@both
def test_a_crash_after_the_allow_never_leads_to_a_second_run(run):
    run.decide(*run.leg()["waits"], "approve")
    run.leg(crash=True)
    [told] = run.leg()["told"]
    assert told.startswith("Repeated")
    assert (run.sent, len(run.asked)) == ([], 1)


@pytest.mark.parametrize("loop", ["langgraph"])
def test_a_run_whose_plan_was_denied_does_not_go_on(run):
    run.options["plan"] = [TO_LEE]
    run.decide(*run.leg()["waits"], "deny")
    assert run.leg()["denied"].startswith("the task is denied")
    assert run.status == "denied"
