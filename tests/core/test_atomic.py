import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from core_models import atomic
from core_models.atomic import atomic_write
from tests.pictures import ROOT

WRITER = f"""
import os, pathlib, sys
import {atomic.__name__} as atomic
if sys.argv[2] == "named":
    atomic._open_unnamed = os.open
with atomic.atomic_write(pathlib.Path(sys.argv[1])) as file:
    file.write(b"new")
    file.flush()
    print(flush=True)
    input()
"""


@pytest.fixture(params=["unnamed", "named"])
def either_kind(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(atomic, "_open_unnamed", lambda path, flags: os.open(path, flags, 0o666))


def write(path, data=b"new"):
    with atomic_write(path) as file:
        file.write(data)


@contextmanager
def paused_writer(path, kind):
    command = [sys.executable, "-c", WRITER, path, kind]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_permissions_are_kept_and_a_symlink_is_written_through(tmp_path, either_kind, mode):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(mode)
    link.symlink_to("real")
    write(link)
    assert link.is_symlink() and (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", mode)


def test_a_new_file_has_the_usual_permissions(tmp_path, either_kind):
    write(tmp_path / "ours")
    (tmp_path / "usual").touch()
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_read_only_file_is_refused(tmp_path):
    (path := tmp_path / "master").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError):
        write(path)
    assert path.read_bytes() == b"old"


def test_a_failed_write_leaves_the_old_file_alone(tmp_path, either_kind):
    write(tmp_path / "a", b"old")
    with pytest.raises(TypeError):
        write(tmp_path / "a", "not bytes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has unnamed files.")
def test_a_killed_writer_leaves_nothing(tmp_path):
    write(tmp_path / "a", b"old")
    with paused_writer(tmp_path / "a", "unnamed") as process:
        process.kill()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_killed_writers_part_is_swept_and_a_live_writers_is_not(tmp_path):
    with paused_writer(tmp_path / "dead", "named") as process:
        process.kill()
    (tmp_path / "download.part").touch()
    with paused_writer(tmp_path / "live", "named") as process:
        for part in tmp_path.iterdir():
            os.utime(part, (0, 0))
        assert len(list(tmp_path.iterdir())) == 3
        write(tmp_path / "other")
        process.communicate(b"\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["download.part", "live", "other"]
