"""Set Danqing up in .venv if need be, then run it.

python run.py [ARGUMENTS]        the `danqing` command: with none, the window
python run.py add EXTRA          install `community`, `train` or `bench` too
python run.py test [ARGUMENTS]   the tests
"""

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = ("community", "train", "bench")
TORCH_INDEX = "https://download.pytorch.org/whl/"
CUDA_BUILDS = (("cu130", 7.5, float("inf"), 580), ("cu126", 5.0, 9.0, 528))
"""Each build's name, its lowest and highest compute capability, and the oldest driver that runs it."""
MACHINES = {"Linux": ("x86_64", "aarch64"), "Windows": ("amd64",), "Darwin": ("arm64",)}


def why_unsupported() -> str:
    """Return why torch has no build for this machine, or an empty string."""
    system = platform.system()
    # Windows on Arm runs a Python for amd64 too, and torch with it.
    machine = sysconfig.get_platform().removeprefix("win-") if system == "Windows" else platform.machine()
    if sys.maxsize < 2**32:
        return "torch has no build for a 32-bit Python. Install a 64-bit one."
    if system == "Darwin" and machine == "x86_64":
        return "torch has no build for Intel Macs. On Apple silicon, use a Python for arm64, not one under Rosetta."
    if machine not in MACHINES.get(system, ()):
        return f"torch and Qt have no builds for {system} on {machine}."
    if system == "Linux" and platform.libc_ver()[0] != "glibc":
        return "torch has no build for a Linux without glibc, such as Alpine."
    return ""


def nvidia_cards() -> "list[tuple[float, int]]":
    """Return each card's compute capability and its driver's major version."""
    query = ["nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"]
    try:
        rows = [line.split(",") for line in subprocess.check_output(query, text=True, timeout=30).splitlines()]
        return [(float(capability), int(driver.split(".")[0])) for capability, driver in rows]
    except (OSError, subprocess.SubprocessError, ValueError):  # No driver, or one too old for any build.
        return []


def torch_build() -> str:
    """Return the name of the build for the best card, or `cpu`."""
    cards = sorted(nvidia_cards(), reverse=True)
    for capability, driver in cards:
        for name, lowest, highest, oldest_driver in CUDA_BUILDS:
            if lowest <= capability <= highest and driver >= oldest_driver:
                return name
    if cards:
        say("torch does not support this NVIDIA card, or its driver is too old. Danqing will use the CPU.")
    return "cpu"


def install_torch(packages: "list[str]") -> None:
    """The default index has a CUDA build of several gigabytes for Linux, and a CPU build for Windows."""
    if platform.system() == "Darwin":
        return  # It has one build.
    index = TORCH_INDEX + torch_build()
    if pip_install("--index-url", index, "--retries", "1", *packages):
        say(f"{index} did not give torch, so it comes from the default index. To try again later, delete {VENV}.")


def pip_install(*arguments: str) -> int:
    return subprocess.call([str(PYTHON), "-m", "pip", "install", *arguments], cwd=ROOT, stdout=sys.stderr)


def say(text: str) -> None:
    print(text, file=sys.stderr)


def set_up(extras: str) -> None:
    stamp = VENV / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if reason := why_unsupported():
        sys.exit(f"Danqing cannot run here: {reason}")
    say(f"Setting Danqing up in {VENV}. The first time takes a few minutes.")
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv")
    install_torch(["torch", "torchvision"] if "community" in extras else ["torch"])  # Their builds must match.
    if pip_install("--editable", f".{extras}"):
        sys.exit(
            "The set-up failed; pip says why above. Run the same command again to retry. If it found no torch, this "
            "Python is too new for it, or this system too old."
        )
    stamp.write_text(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Danqing needs Python 3.11 or newer.")
    if arguments[:1] == ["add"]:
        if len(arguments) != 2 or arguments[1] not in EXTRAS:
            sys.exit(f"Name one extra to add: {', '.join(EXTRAS)}.")
        set_up(f"[{arguments[1]}]")
        return 0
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
