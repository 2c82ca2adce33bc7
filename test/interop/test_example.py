import os
import shutil
import subprocess
import sys

from harness import BINARY, ROOT
from upstreams import NODE


def test_the_gateway_example_runs_with_no_service_started_first(tmp_path):
    folder = shutil.copytree(ROOT / "examples/gateway", tmp_path / "gateway", ignore=shutil.ignore_patterns("data"))
    with (folder / "remit.yaml").open("a") as config:
        config.write("listen: 127.0.0.1:0\n")
    # npx takes the server from here, and so fetches nothing.
    (folder / "node_modules").symlink_to(NODE / "node_modules")
    shutil.copy(NODE / "package.json", folder)
    (folder / ".npmrc").write_text("offline=true\nupdate-notifier=false\n")
    done = subprocess.run(
        ["sh", "run.sh", "--ask"],
        cwd=folder,
        input="y\nn\n",
        capture_output=True,
        text=True,
        timeout=80,
        env={"PATH": os.pathsep.join([str(BINARY.parent), os.path.dirname(sys.executable), os.environ["PATH"]])},
    )
    assert done.returncode == 0, done.stderr
    read, write = done.stdout.splitlines()
    assert read == "read_text_file: Ship on Friday."
    assert write.startswith("write_file: Denied")
    assert (folder / "notes/todo.txt").read_text() == "Ship on Friday.\n"
