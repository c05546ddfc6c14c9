"""Set Danqing up in .venv if need be, then run it.

python run.py [ARGUMENTS]        the `danqing` command: with none, the window
python run.py test [ARGUMENTS]   the tests
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    stamp = VENV / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting Danqing up in {VENV}. The first time takes a few minutes.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv")
    if subprocess.call([str(PYTHON), "-m", "pip", "install", "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up failed; pip says why above. Run the same command again to retry.")
    stamp.write_text(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Danqing needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    set_up("")
    return subprocess.call([str(PYTHON.with_name("danqing")), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
