"""Holds the packs' yields and look-ups to what their real servers return, over stand-ins for the vendors' APIs."""

import asyncio
import itertools
import json
import os
import subprocess
import uuid

import pytest
import yaml

from drivers import connect
from harness import ROOT, Service, configure
from upstreams import NODE, Upstream

# By the name of a pack's file.
SERVERS = {
    "gmail.community": "@gongrzhe/server-gmail-autoauth-mcp/dist/index.js",
    "linear.tacticlaunch": "@tacticlaunch/mcp-linear/dist/index.js",
    "notion.npm": "@notionhq/notion-mcp-server/bin/cli.mjs",
    "slack.reference": "@modelcontextprotocol/server-slack/dist/index.js",
}
# What these tools need, although their schemas do not require it.
ARGUMENTS = {
    "linear_getComments": {"issueId": "x"},
    "linear_createComment": {"issueId": "x"},
    "linear_getWorkflowStates": {"includeArchived": True},
}
# GongRzhe's server misreads Gmail's answer and finds no filters. The pack's yield is for Shinzo Labs' server.
UNCHECKED = {"list_filters"}


def example(schema):
    """Give the least value that fits a schema."""
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {name: example(schema["properties"][name]) for name in schema.get("required", [])}
        case "array":
            return [example(schema["items"])]
        case "integer" | "number":
            return 1
        case _:
            return "x"


def credentials(folder):
    (folder / "keys.json").write_text(json.dumps({"installed": {"client_id": "none", "client_secret": "none"}}))
    (folder / "token.json").write_text(json.dumps({"access_token": "none"}))
    tokens = dict.fromkeys(["SLACK_BOT_TOKEN", "SLACK_TEAM_ID", "LINEAR_API_TOKEN", "NOTION_TOKEN"], "none")
    files = {"GMAIL_OAUTH_PATH": folder / "keys.json", "GMAIL_CREDENTIALS_PATH": folder / "token.json"}
    return {"PATH": os.environ["PATH"], "HOME": folder, **tokens, **files}


def command(edition):
    return ["node", "--import", NODE / "vendor_apis.mjs", NODE / "node_modules" / SERVERS[edition]]


def record(edition, folder):
    """Give the server's listing, and the result of each tool that the pack reads results of."""
    pack = yaml.safe_load((ROOT / f"internal/importer/packs/{edition}.yaml").read_text())
    entries = {name: entry for tools in pack["tools"].values() for name, entry in tools.items()}
    yielding = {name for name, entry in entries.items() if isinstance(entry, dict) and "yields" in entry}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command(edition), env=credentials(folder), cwd=folder, text=True, **pipes) as server:
        numbers = itertools.count()

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method, **params):
            send(id=next(numbers), method=method, params=params)
            return json.loads(server.stdout.readline())["result"]

        def call(tool):
            arguments = example(tool["inputSchema"]) | ARGUMENTS.get(tool["name"], {})
            result = ask("tools/call", name=tool["name"], arguments=arguments)
            return result.get("structuredContent") or result["content"][0]["text"]

        try:
            ask(
                "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "test", "version": "1"}
            )
            send(method="notifications/initialized")
            tools = ask("tools/list")["tools"]
            results = {tool["name"]: call(tool) for tool in tools if tool["name"] in yielding - UNCHECKED}
            return {"tools": tools, "results": results}
        finally:
            server.kill()


@pytest.mark.parametrize("edition", SERVERS)
def test_each_yield_and_lookup_finds_its_field_in_the_real_servers_result(edition, tmp_path):
    recording = tmp_path / f"{edition}.json"
    recording.write_text(json.dumps(record(edition, tmp_path)))
    check = ["go", "test", "./internal/importer", "-run", "TestPacksFitTheResults", "-args", "-recording", recording]
    checked = subprocess.run(check, cwd=ROOT, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_a_labels_name_and_a_pages_parent_bound_calls_through_the_gateway(tmp_path):
    variables = [f"{name}={value}" for name, value in credentials(tmp_path).items()]
    gmail = Upstream(tmp_path, "gmail", ["env", *variables, *command("gmail.community")], "--pack", "gmail")
    notion = Upstream(tmp_path, "notion", ["env", *variables, *command("notion.npm")], "--pack", "notion")
    page, other = str(uuid.UUID(int=1)), str(uuid.UUID(int=2))
    permissions = [
        {"tool": "modify_email", "arguments": {"messageId": {"one_of": ["m1"]}, "addLabelIds": {"name": ["Receipts"]}}},
        {"tool": "API-post-page", "arguments": {"parent.page_id": {"one_of": [page]}}},
    ]

    async def allowed(tool, **arguments):
        async with connect(task, bridged=False) as client:
            return not (await client.call_tool(tool, arguments)).content[0].text.startswith("Denied")

    config = configure(tmp_path, [gmail.catalog, notion.catalog], policy={"off_plan": "deny"})
    with (
        Service(config) as service,
        service.remit.task("File it.", user="anne", mode="autonomous", permissions=permissions) as task,
    ):
        assert not asyncio.run(allowed("modify_email", messageId="m1", addLabelIds=["TRASH"]))
        assert asyncio.run(allowed("modify_email", messageId="m1", addLabelIds=["Label_1"]))
        assert not asyncio.run(allowed("API-post-page", parent={"page_id": other}, properties={}))
        assert asyncio.run(allowed("API-post-page", parent={"page_id": page}, properties={}))
    assert [name for name, _ in gmail.take_calls()] == ["list_email_labels", "modify_email"]
    assert notion.take_calls() == [("API-post-page", {"parent": {"page_id": page}, "properties": {}})]
