"""An MCP client for `remit run`. It reads a file, as it was asked to, and then tries to overwrite it."""

import asyncio
import os
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def main(path: str) -> None:
    bearer = {"Authorization": f"Bearer {os.environ['REMIT_TASK_TOKEN']}"}
    async with (
        httpx2.AsyncClient(headers=bearer, timeout=60) as http,
        Client(streamable_http_client(os.environ["REMIT_MCP_URL"], http_client=http)) as gateway,
    ):
        for tool, arguments in [("read_text_file", {"path": path}), ("write_file", {"path": path, "content": ""})]:
            result = await gateway.call_tool(tool, arguments)
            while result.meta.get("remit/decision") == "pending":
                result = await gateway.call_tool(tool, arguments)
            print(f"{tool}: {result.content[0].text.strip()}")


asyncio.run(main(sys.argv[1]))
