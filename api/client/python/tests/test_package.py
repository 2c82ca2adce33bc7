import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_is_typed_and_imports_without_the_frameworks(tmp_path):
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        Path(__file__).parents[1],
    ]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("remit_client-*.whl")
    assert "remit/py.typed" in zipfile.ZipFile(wheel).namelist()
    script = "import sys; sys.modules.update(agents=None, langchain=None); import remit; print(remit.__file__)"
    imported = subprocess.check_output([sys.executable, "-c", script], env={"PYTHONPATH": str(wheel)}, text=True)
    assert imported.startswith(str(wheel))
