"""Persistent user settings that are independent of the scene."""

from pathlib import Path

from PySide6.QtCore import QLocale, QSettings

from gd_visualizer.common.i18n import LANGUAGES

ZOOM_FACTORS = (0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8, 2.0)
_MAX_RECENT_PATHS = 8


class Preferences:
    def __init__(self, directory: Path) -> None:
        self._settings = QSettings(str(directory / "settings.ini"), QSettings.Format.IniFormat)

    def get_value(self, key: str, default: str = "") -> str:
        value = self._settings.value(key, default)
        return value if isinstance(value, str) else default

    def set_value(self, key: str, value: str) -> None:
        if value != self.get_value(key):  # Qt rewrites the file even for an equal value
            self._settings.setValue(key, value)

    @property
    def language(self) -> str:
        preferred_codes = (
            name.partition("-")[0]
            for name in (self.get_value("language"), *QLocale.system().uiLanguages())
        )
        return next((code for code in preferred_codes if code in LANGUAGES), "en")

    @property
    def zoom(self) -> float:
        return next((zoom for zoom in ZOOM_FACTORS if str(zoom) == self.get_value("zoom")), 1.0)

    @property
    def recent_paths(self) -> list[Path]:
        return [Path(line) for line in self.get_value("recent").split("\n") if line]

    def add_recent_path(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_paths])
        self.set_value("recent", "\n".join(map(str, list(paths)[:_MAX_RECENT_PATHS])))
