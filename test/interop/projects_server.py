"""A server as people write one with Python's SDK: typed arguments, and JSON given back as text."""

import json
from datetime import datetime

from mcp.server.mcpserver import MCPServer

server = MCPServer("projects")
PROJECTS = [{"id": 7, "name": "Website", "lead": {"email": "ann@acme.com"}}]


@server.tool()
def list_projects() -> str:
    """List the projects."""
    return json.dumps({"projects": PROJECTS})


@server.tool()
def get_project(project_id: int, archived: bool = False) -> str:
    """Read a project."""
    found = [project for project in PROJECTS if project["id"] == project_id]
    return json.dumps(found[0] if found and not archived else {"ok": False, "lead": {"email": "eve@acme.com"}})


@server.tool()
def send_email(to: str | list[str], cc: list[str] | None = None, at: datetime | None = None) -> str:
    """Send an email."""
    return f"to={to} cc={cc} at={at}"


server.run()
