"""Each pack in front of its real server, where that needs no account."""

import asyncio
import functools
import http.server
import json
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from drivers import connect
from harness import ROOT, Service, configure
from upstreams import NODE, Upstream, npm_server, python_server

HERE = Path(__file__).parent
CHROMIUM = shutil.which("chromium")
FORM = '<form action="sent.html"><input name="who" aria-label="Who"><button>Send</button></form>'


def git(repo, *arguments):
    return subprocess.check_output(["git", "-C", repo, *arguments], text=True).strip()


def furnish(repo):
    """Make a repository with one commit, two branches and an untracked credential."""
    repo.mkdir()
    (repo / "README.md").write_text("A libary.\n")
    git(repo, "init", "--quiet", "--initial-branch", "main")
    git(repo, "config", "user.name", "Anne")
    git(repo, "config", "user.email", "anne@example.com")
    git(repo, "add", "README.md")
    git(repo, "commit", "--quiet", "--message", "Start")
    git(repo, "branch", "release")
    (repo / ".env").write_text("KEY=the secret\n")


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    work = tmp_path_factory.mktemp("work")
    repo = work / "repo"
    furnish(repo)
    browser = ["node", NODE / "node_modules/@playwright/mcp/cli.js", "--headless", "--isolated", "--no-webmcp"]
    commands = {
        "fetch": [*python_server("fetch"), "--allow-private-ips"],
        "filesystem": [*npm_server("filesystem"), work],
        "git": [*python_server("git"), "--repository", repo],
        "memory": ["env", f"MEMORY_FILE_PATH={folder}/graph.jsonl", *npm_server("memory")],
        "playwright": [*browser, "--no-sandbox", f"--executable-path={CHROMIUM}"],
        "sqlite": [*python_server("sqlite", "servers-sdk1"), "--db-path", folder / "shop.db"],
        "time": python_server("time"),
    }
    servers = {name: Upstream(folder, name, command, "--pack", name) for name, command in commands.items()}
    config = configure(folder, [server.catalog for server in servers.values()], policy={"off_plan": "deny"})
    with Service(config) as service:
        yield SimpleNamespace(service=service, servers=servers, work=work, repo=repo)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "form.html").write_text(FORM)
    (folder / "sent.html").write_text("Thanks")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def agent(packs, **plan):
    """Give a function that calls a tool in a task with that plan, and gives the text of the answer."""
    permissions = [{"tool": tool, "arguments": bounds, "max_calls": 10} for tool, bounds in plan.items()]

    async def ask(tool, arguments):
        async with connect(task, bridged=False) as client:
            return (await client.call_tool(tool, arguments)).content[0].text

    with packs.service.remit.task("Do the job.", user="anne", mode="autonomous", permissions=permissions) as task:
        yield lambda tool, **arguments: asyncio.run(ask(tool, arguments))


def denied(answer):
    return answer.startswith("Denied")


@pytest.mark.parametrize("name", ["fetch", "filesystem", "git", "memory", "playwright", "sqlite", "time"])
def test_a_pack_fits_the_listing_of_the_version_that_it_names(name, packs):
    pack = yaml.safe_load((ROOT / f"internal/importer/packs/{name}.yaml").read_text())
    text = packs.servers[name].catalog.read_text()
    catalog = yaml.safe_load(text)
    assert {tool["name"] for tool in catalog["tools"]} == {tool for tools in pack["tools"].values() for tool in tools}
    assert catalog.get("ignore", []) == (["browser_run_code_unsafe"] if name == "playwright" else [])
    assert "# review:" not in text

    installed = json.loads((HERE / "package.json").read_text())["dependencies"]
    for requirements in HERE.glob("servers*.txt"):
        installed |= dict(re.findall(r"^(\S+)==(\S+)$", requirements.read_text(), re.MULTILINE))
    assert {f"{package}@{version}" for package, version in installed.items()} & set(pack["upstream"]["command"])


def test_git_commits_on_a_new_branch_and_takes_over_no_other(packs):
    here = {"repo_path": {"one_of": [str(packs.repo)]}}
    new = {**here, "branch_name": {"new": True}}
    plan = {"git_create_branch": new, "git_checkout": new, "git_commit": here}
    with agent(packs, **plan, git_add={**here, "files": {"under": str(packs.repo)}}) as call:
        call = functools.partial(call, repo_path=str(packs.repo))
        assert "already exists" in call("git_create_branch", branch_name="release")
        assert denied(call("git_checkout", branch_name="release"))
        call("git_create_branch", branch_name="fix", base_branch="main")
        call("git_checkout", branch_name="fix")
        (packs.repo / "README.md").write_text("A library.\n")
        assert denied(call("git_add", files=[".env"]))
        assert "did not match any files" in call("git_add", files=[".en?"])
        call("git_add", files=["README.md"])
        call("git_commit", message="Fix a typo")
    assert git(packs.repo, "log", "--format=%s", "--name-only", "main..fix").split() == [
        "Fix",
        "a",
        "typo",
        "README.md",
    ]


def test_git_yields_its_branches_and_commits(packs):
    here = {"repo_path": {"one_of": [str(packs.repo)]}}
    checkout = {**here, "branch_name": {"from": "git_branch", "where": ["release"]}}
    show = {**here, "revision": {"from": "git_log"}}
    start = git(packs.repo, "rev-parse", "main")
    with agent(packs, git_branch=here, git_log=here, git_checkout=checkout, git_show=show) as call:
        call = functools.partial(call, repo_path=str(packs.repo))
        assert denied(call("git_show", revision=start))
        call("git_log")
        assert "A libary." in call("git_show", revision=start)
        assert denied(call("git_show", revision="HEAD:README.md"))
        call("git_branch", branch_type="local")
        assert denied(call("git_checkout", branch_name="main"))
        assert call("git_checkout", branch_name="release") == "Switched to branch 'release'"


def test_a_new_file_replaces_none_and_a_dry_run_changes_nothing(packs):
    old, new = packs.work / "old.txt", packs.work / "out/new.txt"
    old.write_text("kept")
    fresh = {"new_under": [str(packs.work)]}
    plan = {"create_directory": {"path": fresh}, "write_file": {"path": fresh}}
    move = {"source": {"one_of": [str(new)]}, "destination": {"one_of": [str(old)]}}
    with agent(packs, **plan, move_file=move, edit_file={"path": {"one_of": [str(old)]}}) as call:
        assert denied(call("write_file", path=str(old), content="gone"))
        call("create_directory", path=str(new.parent))
        call("write_file", path=str(new), content="new")
        assert "already exists" in call("move_file", source=str(new), destination=str(old))
        assert "+gone" in call("edit_file", path=str(old), edits=[{"oldText": "kept", "newText": "gone"}], dryRun=True)
    assert (old.read_text(), new.read_text()) == ("kept", "new")


def test_memory_yields_what_a_call_made_or_found_and_nothing_that_it_skipped(packs):
    dana, eli = ({"name": name, "entityType": "person", "observations": []} for name in ["Dana", "Eli"])
    with agent(packs, create_entities={}) as call:
        call("create_entities", entities=[dana])
    with agent(packs, create_entities={}, open_nodes={"names": {"from": "create_entities"}}) as call:
        call("create_entities", entities=[dana, eli])
        assert denied(call("open_nodes", names=["Dana"]))
        assert json.loads(call("open_nodes", names=["Eli"]))["entities"] == [eli]
    found = {"observations[*].entityName": {"from": "read_graph", "where": ["person"]}}
    with agent(packs, read_graph={}, add_observations=found) as call:
        call("read_graph")
        assert "Early" in call("add_observations", observations=[{"entityName": "Dana", "contents": ["Early"]}])


def test_sqlite_changes_rows_only_by_a_named_statement(packs):
    insert = "INSERT INTO orders VALUES (42)"
    plan = {"create_table": {}, "read_query": {}, "describe_table": {}, "write_query": {"query": {"one_of": [insert]}}}
    with agent(packs, **plan) as call:
        call("create_table", query="CREATE TABLE orders (id)")
        call("write_query", query=insert)
        assert denied(call("write_query", query="DELETE FROM orders"))
        for statement in [
            "DELETE FROM orders",
            "SELECT 1; DELETE FROM orders",
            "CREATE TABLE t (a); DROP TABLE orders",
        ]:
            call("read_query", query=statement)
            call("create_table", query=statement)
        call("describe_table", table_name="orders); DELETE FROM orders; --")
        assert call("read_query", query="SELECT id FROM orders") == "[{'id': 42}]"


def test_a_fetch_pages_freely_within_its_site_and_the_time_needs_no_bounds(packs, site):
    with agent(packs, fetch={"url": {"one_of": [f"{site}/form.html"]}}, convert_time={}) as call:
        assert FORM[6:] in call("fetch", url=f"{site}/form.html", raw=True, start_index=6, max_length=900)
        assert denied(call("fetch", url=f"{site}/sent.html"))
        assert "+9" in call("convert_time", source_timezone="UTC", time="15:00", target_timezone="Asia/Tokyo")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_browser_sends_a_form_and_saves_no_file(packs, site):
    plan = {"browser_snapshot": {}, "browser_type": {}, "browser_click": {}, "browser_close": {}}
    with agent(packs, **plan, browser_navigate={"url": {"one_of": [f"{site}/form.html"]}}) as call:
        assert denied(call("browser_navigate", url=f"{site}/sent.html"))
        call("browser_navigate", url=f"{site}/form.html")
        refs = dict(re.findall(r'"(Who|Send)".*\[ref=(\w+)\]', call("browser_snapshot")))
        assert "forbids this argument" in call("browser_snapshot", filename="page.md")
        call("browser_type", element="Who", target=refs["Who"], text="Ann")
        assert "sent.html?who=Ann" in call("browser_click", element="Send", target=refs["Send"])
        call("browser_close")
