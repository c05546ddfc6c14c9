import os
from pathlib import Path
from typing import Any

import platformdirs
from PySide6.QtCore import QSettings


def default_home() -> Path:
    return Path(os.environ.get("DANQING_HOME") or platformdirs.user_data_dir("Danqing", appauthor=False))


class Preferences:
    """What the window remembers, in one file in `home`."""

    def __init__(self, home: Path) -> None:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.home = home
        self._settings = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: Any = "") -> Any:
        return self._settings.value(key, default, type(default))

    def set(self, key: str, value: object) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()

    def paths(self, key: str) -> list[Path]:
        """Return the paths remembered under `key`, the latest first."""
        return [Path(path) for path in self.get(key, [])]

    def remember_path(self, key: str, path: Path, most: int = 10) -> None:
        self.set(key, [str(each) for each in dict.fromkeys([path.absolute(), *self.paths(key)])][:most])
