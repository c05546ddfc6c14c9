"""Which torch run.py installs, and the entry in the desktop's menu. Other systems and cards are simulated."""

import configparser
import importlib.util
import os
import plistlib
import shlex
import subprocess
import sys

import pytest
from PIL import Image

from core_models import __version__
from desktop_app.cli import shortcut
from desktop_app.cli.main import main
from tests.pictures import ROOT


@pytest.fixture
def script(tmp_path, monkeypatch):
    """run.py on a 64-bit Linux with no card. `script.calls` has what it asked of pip."""
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    script.VENV, script.calls = tmp_path, []
    monkeypatch.setattr(script.subprocess, "call", lambda command, **_: script.calls.append(" ".join(command[2:])))
    monkeypatch.setattr(script.platform, "libc_ver", lambda: ("glibc", "2.36"))
    pretend(monkeypatch, "Linux", "x86_64")
    return script


def pretend(monkeypatch, system, machine, cards=None):
    def nvidia_smi(*_, **__):
        if cards is None:
            raise FileNotFoundError
        return cards

    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr("sysconfig.get_platform", lambda: f"win-{machine}")
    monkeypatch.setattr("subprocess.check_output", nvidia_smi)


@pytest.mark.parametrize(
    ("system", "machine", "cards", "build"),
    [
        ("Linux", "x86_64", None, "cpu"),
        ("Windows", "amd64", "8.9, 581.15\r\n", "cu130"),
        ("Windows", "amd64", "8.6, 560.94\r\n", "cu126"),
        ("Linux", "x86_64", "6.1, 580.65.06\n", "cu126"),
        ("Linux", "x86_64", "3.5, 580.1\n12.0, 580.1\n", "cu130"),
        ("Linux", "x86_64", "12.0, 570.1\n", "cpu"),
        ("Linux", "x86_64", "3.5, 470.1\n", "cpu"),
    ],
)
def test_the_build_suits_the_card_and_its_driver(script, monkeypatch, capsys, system, machine, cards, build):
    pretend(monkeypatch, system, machine, cards)
    script.set_up("")
    assert script.calls[1:] == [
        f"pip install --index-url {script.TORCH_INDEX}{build} --retries 1 torch",
        "pip install --editable .",
    ]
    assert ("will use the CPU" in capsys.readouterr().err) == bool(cards and build == "cpu")


def test_the_default_index_serves_if_torch_s_own_fails_and_extras_get_a_matching_torchvision(script, capsys):
    script.pip_install = lambda *arguments: script.calls.append(arguments) or "--index-url" in arguments
    assert script.main(["add", "community"]) == 0
    assert script.calls[1][-2:] == ("torch", "torchvision") and script.calls[2] == ("--editable", ".[community]")
    assert "default index" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("system", "machine", "cause"), [("Darwin", "x86_64", "Intel Macs"), ("Linux", "riscv64", "riscv")]
)
def test_a_machine_with_no_build_is_told_so_before_anything_is_installed(script, monkeypatch, system, machine, cause):
    pretend(monkeypatch, system, machine)
    with pytest.raises(SystemExit, match=cause):
        script.set_up("")
    assert script.calls == []


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_DATA_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


@pytest.mark.skipif(sys.platform != "linux", reason="the desktop entry is Linux's")
def test_the_desktop_entry_starts_this_installation_and_can_be_removed(home):
    assert main(["shortcut"]) == 0
    (entry := configparser.ConfigParser(interpolation=None)).read(home / "applications/danqing.desktop", "utf-8")
    *command, file = shlex.split(entry["Desktop Entry"]["Exec"])
    assert file == "%f" and os.path.isfile(entry["Desktop Entry"]["Icon"])  # noqa: PTH113
    assert __version__ in subprocess.check_output([*command, "--version"], text=True, cwd=home)
    assert main(["shortcut", "--remove"]) == 0 and not list(home.glob("applications/*"))


def test_a_mac_gets_a_bundle_and_windows_a_link_whose_paths_are_not_in_its_script(home, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    contents = shortcut.add() / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert sys.executable in (contents / "MacOS" / about["CFBundleExecutable"]).read_text()
    assert Image.open(contents / "Resources" / about["CFBundleIconFile"]).format == "ICNS"
    calls = []
    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setattr("subprocess.run", lambda command, env, check: calls.append((command, env)))
    link = shortcut.add()
    ((command, values),) = calls
    assert values["LINK"] == str(link) and values["TARGET"].endswith("pythonw.exe") and str(home) not in command[-1]
    assert Image.open(values["ICON"]).format == "ICO"
