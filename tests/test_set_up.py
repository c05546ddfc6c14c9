import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import PySide6
import pytest

from desktop_app.cli.system_libraries import display_problem, install_advice, missing_libraries
from tests.pictures import ROOT, hills, saved

PIP = (sys.executable, "-m", "pip")
TOPS = {"core_models", "desktop_app", "trainers", "danqing_assets", "danqing_docs"}
USE_IT = """
import sys
from importlib.resources import files
from pathlib import Path
import core_models
from core_models.catalog import asset
from desktop_app.cli.main import main
from desktop_app.projects.starters import STARTERS

wanted = [asset("icon.svg"), asset("tick.svg"), asset("translations", "danqing_zh_CN.qm")]
wanted += [asset("samples", f"{name}.jpg") for name in STARTERS]
wanted += [Path(str(files("danqing_docs")), name) for name in ("repair.md", "images/repair.jpg")]
assert all(path.is_file() and path.is_relative_to(sys.argv[1]) for path in wanted), wanted
assert core_models.__file__.startswith(sys.argv[1])
sys.exit(main(["models"]) or main(["paint", "map.png", "-o", "painting.png"]))
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files as they are now, committed afresh."""
    folder = tmp_path_factory.mktemp("repository")
    ignored = shutil.ignore_patterns("__pycache__")
    for name in ("assets", "core_models", "desktop_app", "docs", "trainers"):
        shutil.copytree(ROOT / name, folder / name, ignore=ignored)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@invalid", "commit", "--no-gpg-sign", "-m", "All"],
    ):
        run("git", *step, cwd=folder)
    return folder


def installed(requirement, site):
    """Return the package files that pip installs, with their contents."""
    run(*PIP, "install", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site, requirement)
    assert list(site.glob("*/danqing")) or list(site.glob("*/danqing.exe"))
    return {path.relative_to(site): path.read_bytes() for top in TOPS for path in (site / top).rglob("*.*")}


def test_a_wheel_and_git_install_the_same_and_it_finds_its_files_outside_the_checkout(tmp_path, repository):
    run(*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, repository)
    (wheel,), site = tmp_path.glob("*.whl"), tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        assert {name.partition("/")[0] for name in archive.namelist() if ".dist-info" not in name} == TOPS
    from_wheel, from_git = installed(wheel, site), installed(f"git+{repository.as_uri()}", tmp_path / "from-git")
    assert [name for name in from_wheel | from_git if from_wheel.get(name) != from_git.get(name)] == []
    saved(tmp_path / "map.png", hills(32, 32))
    run(sys.executable, "-c", USE_IT, site, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert (tmp_path / "painting.png").is_file()


def test_a_missing_library_is_given_as_a_package_to_install():
    advice = install_advice(["libxcb-cursor.so.0", "libxcb-shape.so.0", "libEGL.so.1"])
    assert "sudo apt install libxcb-cursor0 libxcb-shape0 libegl1\n" in advice
    assert "pacman -S xcb-util-cursor libxcb libglvnd" in advice


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks them")
def test_a_missing_library_and_a_missing_display_are_noticed(tmp_path, monkeypatch):
    plugin = Path(PySide6.__path__[0], "Qt/plugins/platforms/libqoffscreen.so")
    (tmp_path / "plugin.so").write_bytes(plugin.read_bytes().replace(b"libc.so.6\0", b"libZ.so.6\0"))
    assert "libZ.so.6" in missing_libraries(tmp_path / "plugin.so")
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "no display" in display_problem()
