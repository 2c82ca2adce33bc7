"""Other makers' MCP clients. Each makes a list of calls as a task's agent, and gives the text of each result."""

import asyncio
import json
import os
import subprocess
from contextlib import asynccontextmanager

import fastmcp
import httpx2
import mcp
from agents import Agent, Runner
from agents.mcp import MCPServerStdio, MCPServerStreamableHttp
from fastmcp.client.transports import StdioTransport
from langchain.agents import create_agent
from langchain.mcp import MCPAdapter
from mcp.client.streamable_http import streamable_http_client

import scripted
from harness import BINARY
from upstreams import NODE


def variables(task):
    return {"PATH": os.environ["PATH"], "REMIT_MCP_URL": task.mcp_url, "REMIT_TASK_TOKEN": task.token}


def bridge(task):
    return {"command": str(BINARY), "args": ["bridge"], "env": variables(task)}


def bearer(task):
    return {"Authorization": f"Bearer {task.token}"}


@asynccontextmanager
async def connect(task, bridged, mode="auto", **options):
    """Give the official Python client."""
    async with httpx2.AsyncClient(headers=bearer(task), timeout=30) as http:
        direct = streamable_http_client(task.mcp_url, http_client=http)
        server = mcp.StdioServerParameters(**bridge(task)) if bridged else direct
        async with mcp.Client(server, mode=mode, **options) as client:
            yield client


def python(mode, revision):
    async def drive(task, bridged, calls):
        async with connect(task, bridged, mode) as client:
            assert client.protocol_version == revision
            assert {name for name, _ in calls} <= {tool.name for tool in (await client.list_tools()).tools}
            return [(await client.call_tool(*call)).content[0].text for call in calls]

    return drive


def typescript(line, revision):
    async def drive(task, bridged, calls):
        command = ["node", NODE / "client.mjs", line, json.dumps(calls), *[BINARY] * bridged]
        seen = json.loads(await asyncio.to_thread(subprocess.check_output, command, env=variables(task), timeout=60))
        assert seen.get("revision") == revision
        assert {name for name, _ in calls} <= set(seen["tools"])
        return [result["content"][0]["text"] for result in seen["results"]]

    return drive


async def langchain(task, bridged, calls):
    target = (
        StdioTransport(**bridge(task), keep_alive=False) if bridged else fastmcp.Client(task.mcp_url, auth=task.token)
    )
    async with MCPAdapter(target) as adapter:
        agent = create_agent(scripted.langchain_model(calls), await adapter.list_tools())
        return scripted.langchain_outputs(await agent.ainvoke({"messages": "Go."}))


async def openai_agents(task, bridged, calls):
    direct = MCPServerStreamableHttp({"url": task.mcp_url, "headers": bearer(task)})
    model = scripted.agents_model(calls)
    async with MCPServerStdio(bridge(task)) if bridged else direct as server:
        await Runner.run(Agent("Assistant", model=model, mcp_servers=[server]), "Go.")
    return scripted.agents_outputs(model)


DRIVERS = {
    "typescript-v1": typescript("v1", None),
    "typescript-v2": typescript("v2", "2026-07-28"),
    "python-handshake": python("legacy", "2025-11-25"),
    "python": python("auto", "2026-07-28"),
    "langchain": langchain,
    "openai-agents": openai_agents,
}
