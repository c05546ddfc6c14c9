"""Writing a file whole or not at all."""

import errno
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_STALE_SECONDS = 60
"""Far longer than a live writer leaves its file unlocked, which is just after opening and just after closing."""


def is_read_only(path: Path) -> bool:
    """Whether an existing file is protected. The mode bits count even for root, who could write anyway."""
    return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is whole and on disk.

    A symlink is written through, and an old file's permissions are kept. Raises OSError for a read-only file.
    """
    target = Path(os.path.realpath(path))
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    if is_read_only(target):
        raise PermissionError(errno.EACCES, "Read-only file", str(path))
    _remove_stale_parts(target.parent, int(time.time() / _STALE_SECONDS))
    part = target.with_name(f".danqing-{secrets.token_hex(6)}.part")
    try:
        with open(part, "x+b", opener=_open_unnamed) as file:
            if sys.platform != "win32":
                with suppress(OSError):  # Some network drives have no locks.
                    fcntl.flock(file, fcntl.LOCK_EX)
                if old:
                    _copy_permissions(old, file.fileno())
            yield file
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "linux" and not part.exists():
                # Any src_dir_fd makes Python call linkat, which follows the link in /proc as link does not.
                os.link(f"/proc/self/fd/{file.fileno()}", part, src_dir_fd=file.fileno())
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)


def _open_unnamed(path: str, flags: int) -> int:
    """Open a file that vanishes if the process is killed, or the named one where the file system has no such thing."""
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(Path(path).parent, os.O_TMPFILE | os.O_RDWR, 0o666)
    return os.open(path, flags, 0o666)


def _copy_permissions(old: os.stat_result, descriptor: int) -> None:
    """Only root may give a file away, and memory cards have neither owners nor modes."""
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    with suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


@lru_cache(maxsize=64)
def _remove_stale_parts(folder: Path, minute: int) -> None:
    """Delete what killed writers left. The cache limits this to once a `minute`, as listing a large folder is slow."""
    for part in folder.glob(f".danqing-{'[0-9a-f]' * 12}.part"):
        with suppress(OSError):
            if time.time() - part.stat().st_mtime < _STALE_SECONDS:
                continue
            if sys.platform != "win32":  # Windows itself refuses to delete an open file.
                with part.open("r+b") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            part.unlink()
