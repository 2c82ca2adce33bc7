"""Calls that wait for a person, and the time limits of other makers' clients."""

import asyncio
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import mcp
import pytest

from drivers import DRIVERS, connect, variables
from harness import BINARY
from upstreams import NODE

ECHO = ("echo", {"message": "hi"})
# Seconds that the clients allow: more than the default hold, and than the time between two reports of progress.
LIMIT = 3.5
both_ways = pytest.mark.parametrize("bridged", [False, True], ids=["http", "bridge"])
both_lines = pytest.mark.parametrize("line", ["v1", "v2"])


@pytest.fixture
def task(service):
    with ThreadPoolExecutor() as threads:
        threads.submit(service.decide, "approve")
        with service.remit.task("Add up.", user="anne", permissions=[{"tool": "get-sum"}]) as task:
            yield task


def held(task):
    return SimpleNamespace(mcp_url=f"{task.mcp_url}?wait=1m", token=task.token)


@contextmanager
def typescript(task, line, bridged, **options):
    """Start a call, and give the function that waits for its outcome."""
    command = ["node", NODE / "patient.mjs", line, json.dumps({"timeout": LIMIT * 1000, **options})]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, *[BINARY] * bridged], env=variables(task), text=True, **pipes) as client:
        yield client.stdout.readline


def approve_late_and_call_again(service, task):
    time.sleep(0.5)  # The client's cancellation is on its way.
    service.decide("approve")
    return DRIVERS["python"](task, False, [ECHO])


@both_lines
def test_asking_for_progress_alone_gets_pending_in_time(line, task, reached):
    with typescript(task, line, bridged=False) as outcome:
        assert outcome().startswith("Pending")
    assert reached() == []


@both_ways
@both_lines
def test_a_client_that_lets_progress_renew_its_limit_is_held_until_the_verdict(line, bridged, service, task, reached):
    with typescript(held(task), line, bridged, resetTimeoutOnProgress=True) as outcome:
        service.pending()
        time.sleep(LIMIT + 1)
        service.decide("approve")
        assert outcome() == "Echo: hi\n"
    assert reached() == [ECHO]


@both_ways
@both_lines
def test_typescript_times_out_despite_progress_and_the_call_is_neither_lost_nor_repeated(
    line, bridged, service, task, reached
):
    with typescript(held(task), line, bridged) as outcome:
        assert "timed out" in outcome()
        assert asyncio.run(approve_late_and_call_again(service, task)) == ["Echo: hi"]
    assert reached() == [ECHO]


@both_ways
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_python_times_out_despite_progress_and_the_call_is_neither_lost_nor_repeated(
    mode, bridged, service, task, reached
):
    reports = []

    async def note(progress, total, message):
        reports.append(message)

    async def main():
        async with connect(held(task), bridged, mode) as client:
            with pytest.raises(mcp.MCPError, match="imed out"):
                await client.call_tool(*ECHO, read_timeout_seconds=LIMIT, progress_callback=note)
            return await (await asyncio.to_thread(approve_late_and_call_again, service, task))

    assert asyncio.run(main()) == ["Echo: hi"]
    assert reports == ["Waiting for Remit's decision"]
    assert reached() == [ECHO]
