"""Other makers' clients hear when a task's list of tools changes."""

import asyncio
import json
import subprocess
from contextlib import nullcontext

import mcp
import pytest

from drivers import connect, variables
from harness import BINARY
from upstreams import NODE

both_ways = pytest.mark.parametrize("bridged", [False, True], ids=["http", "bridge"])


def adding(service):
    return service.remit.task("Add up.", user="anne", mode="autonomous", permissions=[{"tool": "get-sum"}])


def follow_up(task):
    task.message("Then say it.", permissions=[{"tool": "echo"}])


@both_ways
@pytest.mark.parametrize("line", ["v1", "v2"])
def test_the_typescript_client_hears_of_a_follow_up_and_of_the_end(line, bridged, service):
    with adding(service) as task:
        command = ["timeout", "30", "node", NODE / "listener.mjs", line, *[BINARY] * bridged]
        listener = subprocess.Popen(command, env=variables(task), stdout=subprocess.PIPE)
        assert json.loads(listener.stdout.readline()) == ["get-sum"]
        follow_up(task)
        assert "echo" in json.loads(listener.stdout.readline())
    assert listener.communicate()[0] == b"[]\n"
    assert listener.returncode == 0


@both_ways
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_python_client_hears_of_a_follow_up(mode, bridged, service):
    async def main(task):
        heard = asyncio.Event()

        async def note(message):
            if isinstance(message, mcp.types.ToolListChangedNotification):
                heard.set()

        async with (
            connect(task, bridged, mode, message_handler=note) as client,
            client.listen(tools_list_changed=True) if mode == "auto" else nullcontext() as changes,
        ):
            await asyncio.to_thread(follow_up, task)
            await asyncio.wait_for(anext(aiter(changes)) if changes else heard.wait(), 10)
            return [tool.name for tool in (await client.list_tools()).tools]

    with adding(service) as task:
        assert "echo" in asyncio.run(main(task))
