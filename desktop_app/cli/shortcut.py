"""Danqing's entry in the desktop's menu, for this user and this installation."""

import os
import platform
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
from PIL import Image

from core_models.catalog import asset

_ARGUMENTS = ("-P", "-m", "desktop_app")
_MAKE_LINK = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:TARGET; "
    "$link.Arguments = $env:ARGUMENTS; $link.IconLocation = $env:ICON; $link.Save()"
)


def location() -> Path:
    if platform.system() == "Windows":
        return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Danqing.lnk")
    if platform.system() == "Darwin":
        return Path.home() / "Applications/Danqing.app"
    return platformdirs.user_data_path() / "applications/danqing.desktop"


def add() -> Path:
    """Write the entry, or write it afresh, and return where it is."""
    (path := location()).parent.mkdir(parents=True, exist_ok=True)
    {".lnk": _write_link, ".app": _write_bundle, ".desktop": _write_desktop_entry}[path.suffix](path)
    return path


def remove() -> None:
    path = location()
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _write_desktop_entry(path: Path) -> None:
    # The specification escapes twice: once as a quoted argument, and once as a string value.
    python = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    entry = {
        "Type": "Application",
        "Name": "Danqing",
        "Name[zh_CN]": "丹青",
        "Comment": "Restore and colorize old photos, and paint Chinese landscapes",
        "Comment[zh_CN]": "修复老照片、为其上色，绘制山水画",
        "Exec": f'"{python}" {" ".join(_ARGUMENTS)} %f',
        "Icon": asset("icon.svg"),
        "Categories": "Graphics;Photography;",
        "StartupWMClass": "Danqing",
    }
    path.write_text("[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in entry.items()), "utf-8")


def _write_link(path: Path) -> None:
    icon = platformdirs.user_data_path("Danqing", appauthor=False, ensure_exists=True) / "icon.ico"
    _save_icon(icon)
    target = Path(sys.executable).with_name("pythonw.exe")  # It opens no console.
    values = {"LINK": str(path), "TARGET": str(target), "ARGUMENTS": " ".join(_ARGUMENTS), "ICON": str(icon)}
    subprocess.run(["powershell", "-NoProfile", "-Command", _MAKE_LINK], env=os.environ | values, check=True)


def _write_bundle(path: Path) -> None:
    program, icon = path / "Contents/MacOS/Danqing", path / "Contents/Resources/icon.icns"
    for file in (program, icon):
        file.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, *_ARGUMENTS])}\n", "utf-8")
    program.chmod(0o755)
    _save_icon(icon)
    about = {"CFBundleExecutable": program.name, "CFBundleIconFile": icon.name, "CFBundlePackageType": "APPL"}
    (path / "Contents/Info.plist").write_bytes(plistlib.dumps(about | {"CFBundleName": "Danqing"}))


def _save_icon(path: Path) -> None:
    with Image.open(asset("icon.png")) as image:
        image.save(path)
