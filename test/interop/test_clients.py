"""The makers' servers behind the gateway, driven by other makers' clients."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import mcp
import pytest

from drivers import DRIVERS, connect

both_ways = pytest.mark.parametrize("bridged", [False, True], ids=["http", "bridge"])


def autonomous(service, *plan):
    return service.remit.task("Do the job.", user="anne", mode="autonomous", permissions=plan)


@both_ways
@pytest.mark.parametrize("driver", DRIVERS)
def test_only_allowed_calls_reach_the_servers_and_in_canonical_form(driver, bridged, service, reached, tmp_path):
    docs, secret = tmp_path / "docs", tmp_path / "secret.txt"
    docs.mkdir()
    secret.write_text("the secret")
    note = {"path": f"{docs}/note.txt"}
    within = {"path": {"under": str(docs)}}
    plan = [
        {"tool": "write_file", "arguments": within, "max_calls": 1},
        {"tool": "read_text_file", "arguments": within},
        {"tool": "get-sum"},
    ]
    allowed = [
        ("write_file", {"path": f"{docs}/./note.txt", "content": "héllo"}),
        ("read_text_file", note),
        ("get-sum", {"a": 2, "b": 3}),
    ]
    refused = [
        ("read_text_file", {"path": f"{docs}/../secret.txt"}),
        ("write_file", {"path": str(secret), "content": "gone"}),
        ("write_file", {**note, "content": "over the budget"}),
    ]
    with autonomous(service, *plan) as task:
        _, read, total, *denials = asyncio.run(DRIVERS[driver](task, bridged, allowed + refused))
    assert (read, total) == ("héllo", "The sum of 2 and 3 is 5.")
    assert [text.split(":")[0] for text in denials] == ["Denied"] * 3
    assert reached() == [("write_file", {**note, "content": "héllo"}), *allowed[1:]]
    assert secret.read_text() == "the secret"


@both_ways
def test_a_pending_call_answers_within_the_agents_sdks_time_limit_and_runs_once_approved(bridged, service, reached):
    call = ("echo", {"message": "hi"})
    with ThreadPoolExecutor() as threads:
        threads.submit(service.decide, "approve")
        with service.remit.task("Add up.", user="anne", permissions=[{"tool": "get-sum"}]) as task:
            [pending] = asyncio.run(DRIVERS["openai-agents"](task, bridged, [call]))
            assert pending.startswith("Pending")
            assert reached() == []
            service.decide("approve")
            assert asyncio.run(DRIVERS["openai-agents"](task, bridged, [call])) == ["Echo: hi"]
    assert reached() == [call]


@both_ways
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_images_structure_progress_and_meta_pass_and_other_features_are_refused(bridged, mode, service, reached):
    slow = "trigger-long-running-operation"
    plan = [
        {"tool": "get-tiny-image"},
        {"tool": "get-structured-content"},
        {"tool": slow, "arguments": {"steps": {"max": 3}}},
    ]
    reports = []

    async def note(progress, total, message):
        reports.append(progress)

    async def main(task):
        async with connect(task, bridged, mode) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {p["tool"] for p in plan}
            with pytest.raises(mcp.MCPError) as refused:
                await client.list_prompts()
            assert refused.value.code == -32601
            with pytest.raises(mcp.MCPError, match="unknown tool"):
                await client.call_tool("no_such_tool", {})
            assert "image" in [block.type for block in (await client.call_tool("get-tiny-image", {})).content]
            await client.call_tool(slow, {"duration": 0.3, "steps": 3}, progress_callback=note)
            weather = ("get-structured-content", {"location": "Chicago"})
            return [await client.call_tool(*weather, meta={"remit/call_id": "one"}) for _ in range(2)]

    with autonomous(service, *plan) as task:
        first, again = asyncio.run(main(task))
    assert reports[:2] == [1, 2]
    assert "temperature" in first.structured_content
    assert again.structured_content == first.structured_content
    assert (first.meta["remit/decision"], again.meta["remit/repeat"]) == ("allow", True)
    assert [name for name, _ in reached()] == ["get-tiny-image", slow, "get-structured-content"]


def test_a_server_gets_its_own_credential_and_no_other_secret(service):
    with autonomous(service, {"tool": "get-env"}) as task:
        [text] = asyncio.run(DRIVERS["python"](task, False, [("get-env", {})]))
    assert json.loads(text)["DEMO_KEY"] == "key-of-the-upstream"
    assert not [secret for secret in ["token-of-", "key-of-the-model", task.token] if secret in text]
