"""A picture of the slide after the selected one."""

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Slot
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.model.scene import Scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.export.thumbnails import ThumbnailRenderer
from gd_visualizer.views.theme.metrics import THEMES, StyleProvider
from gd_visualizer.views.theme.pens import get_pen

_IMAGE_SIZE = QSize(900, 540)
_RENDER_DELAY_MS = 250
_PREFETCH_COUNT = 2  # rendering waits for playback, so a scene that autoplays needs it in advance


class ScenePreview(QWidget):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self._session, self._style_provider = session, style_provider
        self.setAccessibleName(_("Next scene"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._images: dict[tuple[Scene, str], QImage] = {}
        self._requested_theme = ""
        self._renderer = ThumbnailRenderer(self)
        self._renderer.rendered.connect(self._store_image)
        self._render_timer = QTimer(self, singleShot=True, interval=_RENDER_DELAY_MS)
        self._render_timer.timeout.connect(self._render_next_image)
        for signal in (
            session.scene_changed,
            session.result_changed,
            session.playback.state_changed,
            style_provider.changed,
        ):
            signal.connect(self._schedule_rendering)
        self._schedule_rendering()

    @property
    def image(self) -> QImage | None:
        """The next slide's picture; None at the last slide, or until it is rendered."""
        keys = self._list_upcoming_keys()
        return self._images.get(keys[0]) if keys else None

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._list_upcoming_keys():
            return
        size = _IMAGE_SIZE.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        rect = QRectF(0.5, 0.5, size.width() - 1, size.height() - 1)
        with QPainter(self) as painter:
            if (image := self.image) is not None and not image.isNull():
                # QPainter's bilinear filter would drop thin lines at this reduction.
                scaled_image = image.scaled(
                    size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation
                )
                painter.drawImage(QRectF(0, 0, size.width(), size.height()), scaled_image)
            painter.setPen(get_pen(self._style_provider.metrics.theme.border_color, 1))
            painter.drawRect(rect)

    def _list_upcoming_keys(self) -> list[tuple[Scene, str]]:
        workspace, theme = self._session.workspace, self._style_provider.metrics.theme
        theme_name = next(name for name in THEMES if THEMES[name] is theme)
        slides = workspace.lesson.slides[workspace.index + 1 :][:_PREFETCH_COUNT]
        return [(slide.scene, theme_name) for slide in slides]

    @Slot()
    def _schedule_rendering(self) -> None:
        self._render_timer.start()
        self.update()

    @Slot()
    def _render_next_image(self) -> None:
        session = self._session
        is_animating = session.playback.is_playing or session.is_dragging
        if self._renderer.is_busy or is_animating or not self.isVisible():
            return
        keys = self._list_upcoming_keys()
        self._images = {key: self._images[key] for key in keys if key in self._images}
        if missing_keys := [key for key in keys if key not in self._images]:
            scene, self._requested_theme = missing_keys[0]
            self._renderer.start_rendering(scene, self._requested_theme, _IMAGE_SIZE, True)

    @Slot(object, QImage)
    def _store_image(self, scene: Scene, image: QImage) -> None:
        self._images[scene, self._requested_theme] = image
        self._schedule_rendering()
