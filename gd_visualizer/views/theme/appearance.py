"""Updates the StyleMetrics when the window size, theme, zoom or full-screen state changes."""

from PySide6.QtCore import QObject, QTimer, Slot
from PySide6.QtWidgets import QApplication, QWidget

from gd_visualizer.state.preferences import ZOOM_FACTORS, Preferences
from gd_visualizer.views.theme.metrics import THEMES, StyleMetrics, StyleProvider
from gd_visualizer.views.theme.stylesheet import apply_stylesheet, build_palette

_FULL_SCREEN_ZOOM = 1.2


class Appearance(QObject):
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.style_provider = StyleProvider(self._compute_metrics(), self)
        self._debounce_timer = QTimer(self, singleShot=True, interval=80)
        self._debounce_timer.timeout.connect(self.update_metrics)
        self._apply_metrics(self.style_provider.metrics)

    @property
    def theme(self) -> str:
        name = self._preferences.get_value("theme")
        return name if name in THEMES else "light"

    @property
    def is_up_to_date(self) -> bool:
        return not self._debounce_timer.isActive()

    def set_theme(self, name: str) -> None:
        self._preferences.set_value("theme", name)
        self.update_metrics()

    def zoom_by(self, step_count: int) -> None:
        """Move `step_count` entries through `ZOOM_FACTORS`; 0 resets the zoom to 1."""
        index = min(
            max(ZOOM_FACTORS.index(self._preferences.zoom) + step_count, 0), len(ZOOM_FACTORS) - 1
        )
        self._preferences.set_value("zoom", str(ZOOM_FACTORS[index] if step_count else 1.0))
        self.update_metrics()

    def schedule_update(self) -> None:
        """Debounce `update_metrics`, which is too slow to run on every resize event."""
        self._debounce_timer.start()

    @Slot()
    def update_metrics(self) -> None:
        if (metrics := self._compute_metrics()) != self.style_provider.metrics:
            self._apply_metrics(metrics)
            self.style_provider.set_metrics(metrics)

    def _compute_metrics(self) -> StyleMetrics:
        window = self._window
        zoom = self._preferences.zoom * (_FULL_SCREEN_ZOOM if window.isFullScreen() else 1)
        return StyleMetrics.fit_to_window(self.theme, window.width(), window.height(), zoom)

    def _apply_metrics(self, metrics: StyleMetrics) -> None:
        QApplication.setPalette(build_palette(metrics))
        apply_stylesheet(self._window, metrics)
