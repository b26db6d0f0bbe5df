"""Renders scene thumbnails in the background, one at a time."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage

from gd_visualizer.model.scene import ALL_CARDS, Scene
from gd_visualizer.runs.result import iterate_results
from gd_visualizer.state.tasks.background_task import BackgroundTask, ProgressCallback
from gd_visualizer.views.export.exporter import GuiThreadInvoker
from gd_visualizer.views.export.figure import RenderOptions

_RENDER_SIZE = (560, 336)  # pixels; the smallest at which three cards keep their proportions
_MAX_PARTIAL_RESULTS = 200  # a longer run's thumbnail shows only its beginning
_TEXT_CARD = ALL_CARDS[-1]


class ThumbnailRenderer(QObject):
    rendered = Signal(object, QImage)  # the Scene, and its image

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_busy = False

    def start_rendering(
        self, scene: Scene, theme: str, size: QSize, is_full_size: bool = False
    ) -> None:
        """Emit `rendered` with an image of `size` device pixels, or a null one on failure.

        With `is_full_size`, every card is laid out at `size`, instead of being scaled down to it.
        """
        invoker = GuiThreadInvoker(self)
        # Text is illegible at this size, and typesetting it would block the GUI thread.
        cards = tuple(card for card in scene.view.cards if card != _TEXT_CARD) or scene.view.cards
        render_size = _RENDER_SIZE
        if is_full_size:
            cards, render_size = scene.view.cards, (size.width(), size.height())

        def render_image(progress: ProgressCallback) -> QImage:
            from gd_visualizer.views.export.writers import prepare_figure

            results = iterate_results(scene.with_view(cards=cards))
            for result in islice(results, _MAX_PARTIAL_RESULTS):
                progress(result.progress)

            def invoke_on_gui_thread(function: Callable[[], Any]) -> Any:
                return invoker.invoke_function(function, lambda: progress(1))

            figure = prepare_figure(
                result.precompute_values(),
                RenderOptions(render_size, theme=theme),
                invoke_on_gui_thread,
            )
            image: QImage = invoke_on_gui_thread(lambda: figure.panel_grid.grab().toImage())
            transformation_mode = Qt.TransformationMode.SmoothTransformation
            return image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, transformation_mode)

        def emit_image(image: QImage) -> None:
            self.is_busy = False
            self.rendered.emit(scene, image)

        self.is_busy = True
        task = BackgroundTask(self, render_image, emit_image, lambda message: emit_image(QImage()))
        task.destroyed.connect(invoker.release_figures)
