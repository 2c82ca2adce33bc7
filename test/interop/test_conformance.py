"""The MCP conformance suite, on the gateway in front of the Go SDK's conformance server."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from drivers import variables
from harness import Service, configure
from upstreams import NODE, TOOLS, Upstream

EXPECTED = yaml.safe_load(Path(__file__).with_name("conformance.yaml").read_text())


@pytest.fixture
def task(tmp_path):
    """A task that may make any call of the server's tools."""
    catalog = Upstream(tmp_path, "conformance", [TOOLS / "conformance-server"]).catalog
    plan = [
        {"tool": tool["name"], "arguments": {name: {"any": True} for name in tool.get("arguments", {})}}
        for tool in yaml.safe_load(catalog.read_text())["tools"]
    ]
    with Service(configure(tmp_path, [catalog])) as service, ThreadPoolExecutor() as threads:
        threads.submit(service.decide, "approve")
        with service.remit.task("Try every tool.", user="anne", permissions=plan) as running:
            yield running


@pytest.mark.parametrize(("revision", "passes"), [("2025-11-25", 37), ("2026-07-28", 74)])
def test_the_suite_fails_only_the_checks_that_are_explained(revision, passes, task, tmp_path):
    command = ["node", NODE / "conformance.mjs", "server", "--suite=all", "--spec-version", revision, "-o", tmp_path]
    ran = subprocess.run(command, env=variables(task), capture_output=True, text=True, timeout=80)
    checks = [
        check
        for path in tmp_path.glob("server-*/checks.json")
        if not re.match(f"server-({'|'.join(EXPECTED['not_offered'])})", path.parent.name)
        for check in json.loads(path.read_text())
    ]
    failed = {check["id"]: check.get("errorMessage") for check in checks if check["status"] in ("FAILURE", "WARNING")}
    assert failed.keys() == EXPECTED[revision].keys(), f"{failed}\n{ran.stderr}"
    assert sum(check["status"] == "SUCCESS" for check in checks) == passes
