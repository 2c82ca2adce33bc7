"""`remit run`, as a person uses it."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pexpect
import pytest

from harness import BINARY, TOKENS, eventually

AGENT = [sys.executable, str(Path(__file__).with_name("agent.py")), str(BINARY)]
WAIT = ["sh", "-c", "echo started; exec sleep 60"]


def echo(message):
    return json.dumps({"name": "echo", "arguments": {"message": message}})


def latest(service):
    return service.get("/tasks", limit=1)["items"][0]


@pytest.fixture
def line(service, tmp_path):
    """Give the command line that runs a command under a plan of one read."""
    plan = tmp_path / "plan.json"
    plan.write_text('{"permissions": [{"tool": "get-sum"}]}')
    start = [BINARY, "--config", service.config, "run", "--url", service.url, "--plan", plan]
    return lambda command, *flags: [*map(str, start), *flags, "Add up.", "--", *command]


@pytest.fixture
def run(line, service):
    """Run with no terminal."""

    def finish(command, *flags, env=(), typed=""):
        options = {"capture_output": True, "text": True, "timeout": 60, "start_new_session": True}
        return subprocess.run(line(command, *flags), env={**service.env, **dict(env)}, input=typed, **options)

    return finish


@pytest.fixture
def terminal(line, service):
    """Start on a terminal of its own."""
    with ExitStack() as stack:

        def start(command, *flags):
            program, *arguments = line(command, *flags)
            return stack.enter_context(pexpect.spawn(program, arguments, env=service.env, encoding="utf-8", timeout=30))

        yield start


def answer(person, question, verdict):
    person.expect_exact(question)
    person.sendline(verdict)


def exit_status(person):
    person.expect(pexpect.EOF)
    return person.wait()


def test_the_plan_and_each_escalation_are_asked_on_the_terminal(terminal, service, reached):
    person = terminal([*AGENT, echo("first"), echo("second")])
    person.expect_exact("get-sum")
    answer(person, "Approve? y for all", "y")
    person.expect_exact("first")
    answer(person, "Approve? y for once", "y")
    person.expect_exact("told: Echo: first")
    answer(person, "Approve? y for once", "n one is enough")
    person.expect("told: Denied.*one is enough")
    assert exit_status(person) == 0
    assert reached() == [("echo", {"message": "first"})]
    assert latest(service)["status"] == "completed"


def test_a_spare_yes_approves_no_call_that_was_not_yet_shown(terminal, reached):
    person = terminal([*AGENT, echo("unseen")])
    answer(person, "Approve? y for all", "y\ny")
    answer(person, "Approve? y for once", "n")
    assert (exit_status(person), reached()) == (0, [])


def test_a_denied_plan_starts_no_command(terminal, service, tmp_path):
    person = terminal(["touch", str(tmp_path / "ran")])
    answer(person, "Approve?", "n")
    assert (exit_status(person), latest(service)["status"]) == (1, "denied")
    assert not (tmp_path / "ran").exists()


def test_ctrl_c_at_the_question_revokes_the_task(terminal, service):
    person = terminal(WAIT)
    person.expect_exact("Approve?")
    person.sendintr()
    assert (exit_status(person), latest(service)["status"]) == (130, "revoked")


@pytest.mark.parametrize(
    "command", [WAIT, ["sh", "-c", "trap 'sleep 1; exit 0' INT; echo started; sleep 60"]], ids=["dies", "exits-0"]
)
def test_ctrl_c_while_the_command_runs_revokes_the_task(command, terminal, service):
    person = terminal(command, "--mode=autonomous")
    person.expect_exact("started")
    person.sendintr()
    assert (exit_status(person), latest(service)["status"]) == (130, "revoked")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_revokes_the_task_before_the_command_is_told_to_stop(sent, terminal, reached):
    last_words = "trap 'kill $!; \"$@\"; exit' TERM; sleep 60 & echo started; wait"
    add = json.dumps({"name": "get-sum", "arguments": {"a": 1, "b": 2}})
    person = terminal(["sh", "-c", last_words, "sh", *AGENT, add], "--mode=autonomous")
    person.expect_exact("started")
    person.kill(sent)
    person.expect_exact("told: Denied: the task is revoked")
    assert (exit_status(person), reached()) == (130, [])


def test_a_command_that_will_not_stop_is_killed(terminal):
    person = terminal(["sh", "-c", "trap '' TERM HUP; echo pid $$; exec sleep 60"], "--mode=autonomous")
    person.expect(r"pid (\d+)\s")
    command = int(person.match[1])
    person.kill(signal.SIGINT)
    assert exit_status(person) == 130
    with pytest.raises(ProcessLookupError):
        os.kill(command, 0)


@pytest.mark.parametrize(
    ("script", "code", "status"), [("exit 0", 0, "completed"), ("exit 7", 7, "revoked"), ("kill -9 $$", 137, "revoked")]
)
def test_the_task_ends_with_the_command_whose_status_is_passed_on(script, code, status, run, service):
    assert run(["sh", "-c", script], "--mode=autonomous").returncode == code
    task = latest(service)
    assert task["status"] == status
    eventually(lambda: not service.get(f"/tasks/{task['id']}/tuples")["items"], "its tuples to go")


def test_the_command_gets_the_gateway_and_its_token_and_no_other_secret(run, service):
    mine = {"EDITOR": "vi", "COPY": f"https://anne:{TOKENS['ANNE_TOKEN']}@host", "REMIT_APPROVER_TOKEN": "another"}
    given = dict(entry.split("=", 1) for entry in run(["env"], "--mode=autonomous", env=mine).stdout.splitlines())
    assert given.pop("REMIT_TASK_TOKEN") not in TOKENS.values()
    assert given == {
        "PATH": service.env["PATH"],
        "EDITOR": "vi",
        "REMIT_URL": service.url,
        "REMIT_MCP_URL": f"{service.url}/mcp",
        "REMIT_TASK_ID": latest(service)["id"],
        "REMIT_PROMPT": "Add up.",
    }


def test_keep_env_gives_the_models_key_but_never_a_token(run):
    given = run(["env"], "--mode=autonomous", "--keep-env=MODEL_KEY,ANNE_TOKEN,REMIT_TOKEN").stdout
    assert "MODEL_KEY=key-of-the-model" in given
    assert "token-of-" not in given


def test_with_no_terminal_standard_input_is_the_commands_and_gives_no_verdict(line, service):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line(["cat"]), env=service.env, text=True, start_new_session=True, **pipes) as running:
        try:
            print("y", file=running.stdin, flush=True)
            waiting = next(said for said in running.stderr if said.startswith("Waiting"))
            assert service.decide("approve")["id"] in waiting
            assert running.communicate(timeout=30)[0] == "y\n"
        finally:
            running.kill()


def test_ask_takes_verdicts_from_standard_input_and_keeps_it_from_the_command(run):
    done = run(["cat"], "--ask", typed="y\nmore\n")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_remote_service_needs_only_two_tokens_and_the_command_gets_neither(run, tmp_path):
    no_config = ["--config", str(tmp_path / "missing.yaml"), "--user=anne", "--ask"]
    done = run(["env"], *no_config, env={"REMIT_APPROVER_TOKEN": TOKENS["ANNE_TOKEN"]}, typed="y\n")
    assert "REMIT_TASK_TOKEN=" in done.stdout, done.stderr
    assert "token-of-" not in done.stdout


def test_a_command_that_does_not_exist_is_named(run):
    done = run(["no-such-agent"])
    assert done.returncode == 1
    assert "no-such-agent" in done.stderr
