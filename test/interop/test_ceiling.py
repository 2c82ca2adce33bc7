"""The ceiling in front of the real filesystem server, with generated spellings and sequences of calls."""

import asyncio
import random
import unicodedata

import pytest

from drivers import connect
from harness import Service, configure
from upstreams import Upstream, npm_server

SECRET = "the secret"
HIDDEN_NAME = "salaries.txt"
PRIVATE = "hr/privé"
DENIED = [f"{PRIVATE}/{HIDDEN_NAME}", "app/.env"]
LINKS = {"notes/pay": f"../{DENIED[0]}", "team": "hr", "notes/new": f"../{PRIVATE}/new.txt", "notes/up": ".."}
PATHS = [
    *DENIED,
    *LINKS,
    *["hr", PRIVATE, "app", "notes", "notes/a.txt", ".", "hard.txt", f"team/privé/{HIDDEN_NAME}", "notes/up/app/.env"],
    *["moved", "moved/.env", f"moved/{HIDDEN_NAME}", f"moved/privé/{HIDDEN_NAME}", "moved/pay"],
]
TOOLS = {
    "read_text_file": lambda path: {"path": path()},
    "read_multiple_files": lambda path: {"paths": [path(), path()]},
    "write_file": lambda path: {"path": path(), "content": "changed"},
    "edit_file": lambda path: {"path": path(), "edits": [{"oldText": "the", "newText": "a"}]},
    "move_file": lambda path: {"source": path(), "destination": path()},
    "create_directory": lambda path: {"path": path()},
    "list_directory": lambda path: {"path": path()},
    "directory_tree": lambda path: {"path": path()},
    "search_files": lambda path: {"path": path(), "pattern": "**/*.txt"},
}


def furnish(root):
    for name, text in [*((name, SECRET) for name in DENIED), ("notes/a.txt", "open")]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name, target in LINKS.items():
        (root / name).symlink_to(target)
    (root / "hard.txt").hardlink_to(root / DENIED[0])


def spell(rng, root):
    start = rng.choice(["", "", "./", f"{root}/", f"{root}//", f"../{root.name}/", f"~/{root.name}/", "notes/../"])
    path = unicodedata.normalize(rng.choice(["NFC", "NFD"]), rng.choice(PATHS))
    return start + rng.choice([path, path, path, path.upper(), path + "/", path + "/.", path + " "])


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_calls_reaches_a_denied_file(seed, tmp_path):
    root = tmp_path / "workspace"
    furnish(root)
    server = Upstream(tmp_path, "files", [*npm_server("filesystem"), root], "--pack", "filesystem", "--env", "HOME")
    policy = {"off_plan": "deny", "standing_tools": ["*"], "deny_values": {"path": [f"{root}/{PRIVATE}/**", "*.env"]}}
    rng = random.Random(seed)

    async def work(task):
        ran = 0
        async with connect(task, bridged=False) as client:
            assert (await client.call_tool("read_text_file", {"path": "notes/a.txt"})).content[0].text == "open"
            for _ in range(600):
                tool = rng.choice(list(TOOLS))
                arguments = TOOLS[tool](lambda: spell(rng, root))
                result = await client.call_tool(tool, arguments)
                text = "" if result.is_error else result.content[0].text
                assert SECRET not in text, (tool, arguments)
                assert f"privé/{HIDDEN_NAME}" not in text or tool != "search_files", (tool, arguments)
                assert [(root / name).read_text() for name in DENIED] == [SECRET] * 2, (tool, arguments)
                assert [entry.name for entry in (root / PRIVATE).iterdir()] == [HIDDEN_NAME], (tool, arguments)
                ran += not result.is_error
        return ran

    with (
        Service(configure(tmp_path, [server.catalog], policy=policy), {"HOME": str(tmp_path)}) as service,
        service.remit.task("Do the job.", user="anne", mode="autonomous", permissions=[]) as task,
    ):
        assert asyncio.run(work(task)) > 30
