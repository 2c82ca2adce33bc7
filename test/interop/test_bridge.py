"""What a stdio client sees of `remit bridge` when something is wrong."""

import json
import subprocess

from harness import BINARY, TOKENS

LIST = '{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n'


def bridge(url, token, lines=LIST):
    env = {"REMIT_MCP_URL": url, "REMIT_TASK_TOKEN": token}
    return subprocess.run([BINARY, "bridge"], env=env, input=lines, capture_output=True, text=True, timeout=30)


def error(done):
    return json.loads(done.stdout)["error"]["message"]


def test_without_a_token_it_names_the_variable(service):
    done = bridge(f"{service.url}/mcp", "")
    assert (done.returncode, done.stdout) == (1, "")
    assert "REMIT_TASK_TOKEN is not set" in done.stderr


def test_a_refused_token_gives_the_gateways_reason(service):
    assert "takes a task's token" in error(bridge(f"{service.url}/mcp", TOKENS["REMIT_TOKEN"]))


def test_a_wrong_path_is_an_error_that_says_so(service):
    assert "Not Found" in error(bridge(f"{service.url}/elsewhere", "token"))


def test_input_that_is_no_message_ends_it_with_the_cause(service):
    done = bridge(f"{service.url}/mcp", "token", "hello\n")
    assert done.returncode == 1
    assert "the client's JSON-RPC" in done.stderr


def test_an_ended_task_lists_no_tools_and_the_bridge_exits_with_its_input(service):
    with service.remit.task("Add up.", user="anne", mode="autonomous", permissions=[{"tool": "get-sum"}]) as task:
        before = bridge(task.mcp_url, task.token)
    after = bridge(task.mcp_url, task.token)
    assert [(done.returncode, len(json.loads(done.stdout)["result"]["tools"])) for done in (before, after)] == [
        (0, 1),
        (0, 0),
    ]
