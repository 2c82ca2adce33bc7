"""The README's example on a server of Python's SDK, with calls as models send them."""

import asyncio
import json
import sys
from pathlib import Path

import mcp
import pytest

from drivers import connect
from harness import Service, configure

SERVER = [sys.executable, str(Path(__file__).with_name("projects_server.py"))]
ENTRIES = {
    "list_projects": {"effect": "read", "audience": "public"},
    "get_project": {
        "effect": "read",
        "arguments": {"project_id": {"role": "target", "kind": "project"}, "archived": {"role": "content"}},
        "yields": {"email": "$.lead.email"},
    },
    "send_email": {
        "effect": "write",
        "arguments": {
            "to": {"role": "target", "kind": "email"},
            "cc": {"role": "target", "kind": "email", "optional": True},
            "at": {"role": "content"},
        },
    },
}
LOOKUP = {"tool": "list_projects", "items": "$.projects[*]", "name": "$.name", "id": "$.id"}
PLAN = [
    {"tool": "get_project", "arguments": {"project_id": {"name": "Website"}}},
    {"tool": "send_email", "arguments": {"to": {"from": "get_project"}}},
]


def directly():
    return mcp.Client(mcp.StdioServerParameters(command=SERVER[0], args=SERVER[1:]))


async def listed_tools():
    async with directly() as client:
        return (await client.list_tools()).tools


async def answers(connection, calls):
    async with connection as client:
        return [(await client.call_tool(*call)).content[0].text for call in calls]


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projects")
    tools = [{"name": t.name, "input_schema": t.input_schema, **ENTRIES[t.name]} for t in asyncio.run(listed_tools())]
    catalog = {"upstream": {"command": SERVER}, "tools": tools, "kinds": {"project": {"lookup": LOOKUP}}}
    (folder / "projects.json").write_text(json.dumps(catalog))
    with Service(configure(folder, [folder / "projects.json"], policy={"off_plan": "deny"})) as running:
        yield running


def through_remit(service, calls):
    prompt = "Email the lead of the Website project"
    with service.remit.task(prompt, user="anne", mode="autonomous", permissions=PLAN) as task:
        return asyncio.run(answers(connect(task, bridged=False), calls))


def test_loosely_typed_calls_email_the_lead_as_they_do_without_remit(projects):
    calls = [
        ("get_project", {"project_id": "7", "archived": "false"}),
        ("send_email", {"to": '["ann@acme.com"]', "cc": "null", "at": "2030-01-02T10:00:00"}),
        ("send_email", {"to": "ann@acme.com", "cc": None, "at": None}),
    ]
    got = through_remit(projects, calls)
    assert got == asyncio.run(answers(directly(), calls))
    assert got[1] == "to=['ann@acme.com'] cc=None at=2030-01-02 10:00:00"


def test_neither_a_failed_result_nor_json_text_adds_a_recipient(projects):
    calls = [
        ("get_project", {"project_id": 7}),
        ("get_project", {"project_id": 7, "archived": True}),
        ("send_email", {"to": "eve@acme.com"}),
        ("send_email", {"to": '["ann@acme.com", "eve@acme.com"]'}),
    ]
    assert [answer.startswith("Denied") for answer in through_remit(projects, calls)] == [False, False, True, True]
