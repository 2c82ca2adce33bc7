"""Other makers' MCP servers, with catalogs that `remit catalog import` drafts for them."""

import json
import shlex
import subprocess

from harness import BINARY, ROOT

TOOLS = ROOT / "bin/_clients"
NODE = TOOLS / "node"


def npm_server(name):
    return ["node", NODE / f"node_modules/@modelcontextprotocol/server-{name}/dist/index.js"]


def python_server(name, environment="servers"):
    return [TOOLS / environment / f"bin/mcp-server-{name}"]


class Upstream:
    """A stdio server with a record of every line that reaches it."""

    def __init__(self, folder, name, command, *flags):
        self.catalog, self._record = folder / f"{name}.yaml", folder / f"{name}.jsonl"
        recorded = ["sh", "-c", 'tee -a "$0" | "$@"', self._record, *command]
        source = shlex.join(map(str, recorded))
        self.catalog.write_bytes(subprocess.check_output([BINARY, "catalog", "import", "--from", source, *flags]))

    def take_calls(self):
        """Give the tool calls that have reached the server since this was last asked."""
        messages = [json.loads(line) for line in self._record.read_text().splitlines()]
        self._record.write_text("")
        return [(m["params"]["name"], m["params"]["arguments"]) for m in messages if m.get("method") == "tools/call"]
