"""On Linux, Qt aborts with little help when a library or the display is missing. Say what to do first."""

import ctypes
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

# Each library's package on Debian or Ubuntu, and on Arch. Fedora's dnf takes the library's own name.
_PACKAGES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def display_problem() -> str | None:
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no display to open the window on. The verbs work without one: see “danqing --help”."
    return library_problem(platform)


def library_problem(platform: str) -> str | None:
    spec = find_spec("PySide6")
    qt = Path(spec.origin if spec and spec.origin else "").parent / "Qt"
    plugin = qt / "plugins" / "platforms" / f"libq{platform}.so"
    missing = missing_libraries(plugin if plugin.exists() else qt / "lib" / "libQt6Gui.so.6")
    return install_advice(missing) if missing else None


def missing_libraries(library: Path) -> list[str]:
    try:
        ctypes.CDLL(str(library))
    except OSError:
        listing = subprocess.run(["ldd", library], capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"})
        return sorted(set(re.findall(r"(\S+) => not found", listing.stdout)))
    return []


def install_advice(libraries: Iterable[str]) -> str:
    names = list(libraries)
    packages = [_PACKAGES.get(name) or _by_convention(name) for name in names]
    debian, arch = (" ".join(dict.fromkeys(column)) for column in zip(*packages, strict=True))
    fedora = " ".join(f"'{name}()(64bit)'" for name in names)
    return (
        f"The window needs system libraries that are not installed: {', '.join(names)}.\n"
        f"  Debian, Ubuntu:  sudo apt install {debian}\n"
        f"  Fedora:          sudo dnf install {fedora}\n"
        f"  Arch:            sudo pacman -S {arch}"
    )


def _by_convention(library: str) -> tuple[str, str]:
    name, _, version = library.lower().partition(".so.")
    return name + version, name.partition("-")[0]
