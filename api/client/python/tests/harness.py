"""Runs the real `remit serve` for tests, and plays the people around it."""

import json
import os
import subprocess
import time
from pathlib import Path

import httpx

from remit import Remit

ROOT = Path(__file__).resolve().parents[4]
BINARY = ROOT / "bin" / "remit"
TOKENS = {"REMIT_TOKEN": "token-of-the-orchestrator", "ANNE_TOKEN": "token-of-anne"}
CONFIG = {
    "listen": "127.0.0.1:0",
    "nats": {"listen": "127.0.0.1:0"},
    "principals": [
        {"name": "orchestrator", "role": "orchestrator", "token_env": "REMIT_TOKEN"},
        {"name": "anne", "role": "approver", "token_env": "ANNE_TOKEN"},
    ],
}


def eventually(find, what, seconds=30):
    """Give the first true value of `find`."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


def configure(folder, catalogs, **more):
    """Write a config for catalogs given by their paths, and give its path."""
    path = folder / "remit.yaml"
    path.write_text(json.dumps({**CONFIG, "catalogs": [str(catalog) for catalog in catalogs], **more}))
    return path


class Service:
    """A running service, stopped at the end of a `with` block."""

    def __init__(self, config, env=()):
        self.config = config
        self.env = {"PATH": os.environ["PATH"], **TOKENS, **dict(env)}
        self._log = config.with_name("serve.log")
        with self._log.open("w") as log:
            command = [BINARY, "--json", "--config", config, "serve", "--listen", "127.0.0.1:0"]
            self._process = subprocess.Popen(command, stderr=log, env=self.env)
        try:
            self.url = eventually(self._serving, "the service to start")
        except BaseException:
            self.stop()
            raise
        self.remit = Remit(self.url, TOKENS["REMIT_TOKEN"])
        self.approver = Remit(self.url, TOKENS["ANNE_TOKEN"])
        self._http = httpx.Client(base_url=self.url)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.close()
        self.stop()

    def stop(self):
        self._process.terminate()
        self._process.wait(30)

    def get(self, path, **params):
        return self._ask("GET", path, "REMIT_TOKEN", params=params)

    def status(self, task_id):
        return self.get(f"/tasks/{task_id}")["status"]

    def audit(self, task_id, kind):
        return [entry for entry in self.get(f"/tasks/{task_id}/audit")["items"] if entry["type"] == kind]

    def pending(self):
        """Wait for an approval that needs a verdict."""
        return eventually(lambda: self.get("/approvals", status="pending")["items"], "an approval")[0]

    def decide(self, decision, **verdict):
        """Give anne's verdict on the next approval, and give that approval."""
        path = f"/approvals/{self.pending()['id']}/decision"
        return self._ask("POST", path, "ANNE_TOKEN", json={"decision": decision, **verdict})

    def _ask(self, method, path, token, **options):
        headers = {"Authorization": f"Bearer {TOKENS[token]}"}
        return self._http.request(method, path, headers=headers, **options).raise_for_status().json()

    def _serving(self):
        log = self._log.read_text()
        assert self._process.poll() is None, log
        return next((json.loads(line)["url"] for line in log.split("\n")[:-1] if '"msg":"serving"' in line), None)
