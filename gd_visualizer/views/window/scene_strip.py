"""A column of slide thumbnails, for selecting, reordering, duplicating and deleting slides."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, QTimer, Slot
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QHBoxLayout, QMenu, QVBoxLayout

from gd_visualizer.common.i18n import _
from gd_visualizer.model.scene import Scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.export.thumbnails import ThumbnailRenderer
from gd_visualizer.views.theme.color_roles import TEXT_COLOR
from gd_visualizer.views.theme.metrics import THEMES, StyleProvider, blend_colors
from gd_visualizer.views.widgets.controls import initialize_control
from gd_visualizer.views.widgets.icons import IconButton

# In multiples of the font size.
_STRIP_WIDTH, _ROW_HEIGHT = 10.4, 6.7
_IMAGE_LEFT, _IMAGE_TOP, _IMAGE_WIDTH, _IMAGE_HEIGHT = 1.7, 0.4, 7.8, 4.5
_RENDER_DELAY_MS = 250
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_INDEX_OFFSET_BY_KEY: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class SceneStrip(QFrame):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        callbacks: Mapping[str, Callable[[], object]],
        context_menu: QMenu,
    ) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._style_provider = style_provider
        self.scene_list = SceneList(session, style_provider, context_menu)
        button_layout = QHBoxLayout()
        for icon, tooltip, command_name in (
            ("add", _("Duplicate this scene (Ctrl+D)"), "duplicate-scene"),
            ("delete", _("Delete this scene"), "delete-scene"),
        ):
            icon_button = IconButton(style_provider, icon, tooltip, TEXT_COLOR)
            icon_button.clicked.connect(lambda checked=False, name=command_name: callbacks[name]())
            button_layout.addWidget(icon_button)
        root_layout = QVBoxLayout(self)
        root_layout.setContentsMargins(0, 0, 1, 2)
        root_layout.setSpacing(0)
        root_layout.addWidget(self.scene_list, 1)
        root_layout.addLayout(button_layout)
        style_provider.changed.connect(self._update_width)
        self._update_width()

    @Slot()
    def _update_width(self) -> None:
        self.setFixedWidth(self._style_provider.metrics.to_pixels(_STRIP_WIDTH))


class SceneList(QAbstractScrollArea):
    """Paints the session's slides directly, so there is no selection model to synchronize."""

    def __init__(
        self, session: Session, style_provider: StyleProvider, context_menu: QMenu
    ) -> None:
        super().__init__()
        initialize_control(self, _("Scenes"), _("Click to select a scene; drag to reorder"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._session, self._style_provider, self._context_menu = (
            session,
            style_provider,
            context_menu,
        )
        self.images: dict[Scene, QImage] = {}
        self._stale_images: dict[int, QImage] = {}  # by row index; shown until re-rendered
        self._drop_index: int | None = None
        self._pressed_index = self._selected_index = -1
        self._rendered_metrics = style_provider.metrics
        self._renderer = ThumbnailRenderer(self)
        self._renderer.rendered.connect(self._store_image)
        self._render_timer = QTimer(self, singleShot=True, interval=_RENDER_DELAY_MS)
        self._render_timer.timeout.connect(self._render_next_image)
        self.verticalScrollBar().valueChanged.connect(self._schedule_rendering)
        session.playback.state_changed.connect(self._schedule_rendering)
        session.result_changed.connect(self._schedule_rendering)
        session.scene_committed.connect(self._sync_with_workspace)
        session.document_opened.connect(self._clear_images)
        style_provider.changed.connect(self._clear_images)

    def get_row_rect(self, index: int) -> QRect:
        """Return the rectangle of slide `index`, in viewport pixels."""
        height = self._style_provider.metrics.to_pixels(_ROW_HEIGHT)
        top = index * height - self.verticalScrollBar().value()
        return QRect(0, top, self.viewport().width(), height)

    def event(self, event: QEvent) -> bool:
        is_shortcut_override = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut_override and isinstance(event, QKeyEvent) and event.key() in _DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _DELETE_KEYS:
            self._session.update_workspace(self._session.workspace.delete_slide())
        elif event.key() in _INDEX_OFFSET_BY_KEY:
            self._session.advance_slide(_INDEX_OFFSET_BY_KEY[event.key()])
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_index = self._get_index_at(event.position().toPoint())
        if self._pressed_index != self._session.workspace.index:
            self._session.select_slide(self._pressed_index)
        # Qt sends a context menu event only after a press that is not accepted.
        event.setAccepted(event.button() == Qt.MouseButton.LeftButton)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if Qt.MouseButton.LeftButton not in event.buttons():
            return
        index = self._get_index_at(event.position().toPoint())
        if index != self._pressed_index or self._drop_index is not None:
            self._drop_index = index
            self._scroll_to_row(index)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drop_index, self._drop_index = self._drop_index, None
        if drop_index is not None:
            self._session.update_workspace(self._session.workspace.move_slide(drop_index))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._context_menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._selected_index = -1
        self._sync_with_workspace()

    def showEvent(self, event: QShowEvent) -> None:
        self._sync_with_workspace()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, selected_index = self._style_provider.metrics, self._session.workspace.index
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(metrics.theme.card_color))
            for index in self._list_visible_indices():
                self._paint_row(painter, index)
            if self._drop_index not in (None, selected_index):
                row_rect = self.get_row_rect(self._drop_index)
                y = (
                    row_rect.bottom() - 1
                    if self._drop_index > selected_index
                    else row_rect.top() + 1
                )
                painter.setPen(QPen(QColor(metrics.theme.data_color), metrics.line_width * 1.5))
                painter.drawLine(row_rect.left(), y, row_rect.right(), y)

    def _paint_row(self, painter: QPainter, index: int) -> None:
        metrics, workspace = self._style_provider.metrics, self._session.workspace
        slide, theme = workspace.lesson.slides[index], metrics.theme
        row_rect = self.get_row_rect(index)
        is_selected = index == workspace.index
        if is_selected:
            painter.fillRect(
                row_rect, QColor(blend_colors(theme.card_color, theme.data_color, 0.12))
            )
        image_geometry = map(
            metrics.to_pixels, (_IMAGE_LEFT, _IMAGE_TOP, _IMAGE_WIDTH, _IMAGE_HEIGHT)
        )
        image_rect = QRectF(*image_geometry).translated(0, row_rect.top())
        painter.fillRect(image_rect, QColor(theme.page_color))
        image = self.images.get(slide.scene, self._stale_images.get(index))
        if image is not None:
            self._stale_images[index] = image
            painter.drawImage(image_rect, image)
        painter.setPen(
            QPen(QColor(theme.data_color if is_selected else theme.border_color), 1 + is_selected)
        )
        painter.drawRoundedRect(image_rect, metrics.to_pixels(0.2), metrics.to_pixels(0.2))

        painter.setFont(metrics.get_font(0.8))
        painter.setPen(QColor(theme.text_color if is_selected else theme.muted_color))
        number_rect = QRectF(
            0, image_rect.top(), image_rect.left() - metrics.to_pixels(0.2), image_rect.height()
        )
        painter.drawText(number_rect, Qt.AlignmentFlag.AlignRight, str(index + 1))
        data = slide.scene.data
        title = " ".join(
            (slide.translate_text(slide.title) or data.translate_text(data.title))[:200].split()
        )
        title = metrics.get_font_metrics(0.8).elidedText(
            title, Qt.TextElideMode.ElideRight, image_rect.width()
        )
        title_rect = QRectF(
            image_rect.left(), image_rect.bottom(), image_rect.width(), metrics.to_pixels(1.5)
        )
        painter.drawText(
            title_rect, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, title
        )

    def _get_index_at(self, position: QPoint) -> int:
        first_row_rect = self.get_row_rect(0)
        index = (position.y() - first_row_rect.top()) // first_row_rect.height()
        return min(max(index, 0), len(self._session.workspace.lesson.slides) - 1)

    def _list_visible_indices(self) -> range:
        bottom = QPoint(0, self.viewport().height())
        return range(self._get_index_at(QPoint()), self._get_index_at(bottom) + 1)

    def _scroll_to_row(self, index: int) -> None:
        row_rect, scroll_bar = self.get_row_rect(index), self.verticalScrollBar()
        overflow = max(row_rect.bottom() + 1 - self.viewport().height(), 0)
        scroll_bar.setValue(scroll_bar.value() + min(row_rect.top(), overflow))

    @Slot()
    def _sync_with_workspace(self) -> None:
        if self._session.is_dragging or not self.isVisible():
            return
        workspace, scroll_bar = self._session.workspace, self.verticalScrollBar()
        row_height, page_height = self.get_row_rect(0).height(), self.viewport().height()
        scroll_bar.setMaximum(max(len(workspace.lesson.slides) * row_height - page_height, 0))
        scroll_bar.setPageStep(page_height)
        scroll_bar.setSingleStep(row_height // 4)
        if workspace.index != self._selected_index:
            self._selected_index = workspace.index
            self._scroll_to_row(workspace.index)
        self.viewport().update()
        self._schedule_rendering()

    @Slot()
    def _clear_images(self) -> None:
        self.images.clear()
        self._stale_images.clear()
        self._sync_with_workspace()

    @Slot()
    def _schedule_rendering(self) -> None:
        self._render_timer.start()

    @Slot()
    def _render_next_image(self) -> None:
        """Start rendering the first missing visible thumbnail, except during playback or a drag."""
        session, metrics = self._session, self._style_provider.metrics
        is_animating = session.playback.is_playing or session.is_dragging
        if self._renderer.is_busy or is_animating or not self.isVisible():
            return
        scenes = [slide.scene for slide in session.workspace.lesson.slides]
        self.images = {scene: self.images[scene] for scene in scenes if scene in self.images}
        unrendered_scenes = (
            scenes[i] for i in self._list_visible_indices() if scenes[i] not in self.images
        )
        if (scene := next(unrendered_scenes, None)) is not None:
            theme_name = next(name for name, theme in THEMES.items() if theme is metrics.theme)
            size = (
                QSize(metrics.to_pixels(_IMAGE_WIDTH), metrics.to_pixels(_IMAGE_HEIGHT))
                * self.devicePixelRatio()
            )
            self._rendered_metrics = metrics
            self._renderer.start_rendering(scene, theme_name, size)

    @Slot(object, QImage)
    def _store_image(self, scene: Scene, image: QImage) -> None:
        if self._rendered_metrics == self._style_provider.metrics:
            self.images[scene] = image
            self.viewport().update()
        self._render_next_image()
