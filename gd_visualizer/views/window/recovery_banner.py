"""A banner that prompts to recover unsaved documents of closed windows, one at a time."""

from collections.abc import Callable

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QFrame, QHBoxLayout

from gd_visualizer.common.i18n import _
from gd_visualizer.state.recovery import Recovery, RecoveryOffer
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button, create_label
from gd_visualizer.views.widgets.icons import IconButton


class RecoveryBanner(QFrame):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        recovery: Recovery,
        open_offer: Callable[[RecoveryOffer], object],
        discard_offer: Callable[[RecoveryOffer], object],
    ) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._session, self._style_provider, self._recovery = session, style_provider, recovery
        self.message = create_label(word_wrap=True)
        dismiss_button = IconButton(style_provider, "close", _("Offer it again at the next start"))
        dismiss_button.clicked.connect(lambda: recovery.dismiss_offer(recovery.offers[0]))
        self._layout = QHBoxLayout(self)
        self._layout.addWidget(self.message, 1)
        for widget in (
            create_button(_("Recover"), _("Open it here"), lambda: open_offer(recovery.offers[0])),
            create_button(
                _("Discard"), _("Delete its changes"), lambda: discard_offer(recovery.offers[0])
            ),
            dismiss_button,
        ):
            self._layout.addWidget(widget)
        recovery.offers_changed.connect(self.refresh)
        style_provider.changed.connect(self.refresh)

    @Slot()
    def refresh(self) -> None:
        offers, metrics = self._recovery.offers, self._style_provider.metrics
        if offers:
            text = _("“{name}” has unsaved changes from a window that was closed.")
            counter_text = f"  (1 / {len(offers)})" if len(offers) > 1 else ""
            self.message.setText(text.format(name=offers[0].title) + counter_text)
        self._layout.setContentsMargins(
            metrics.to_pixels(1),
            metrics.to_pixels(0.3),
            metrics.to_pixels(0.6),
            metrics.to_pixels(0.3),
        )
        self.setVisible(bool(offers) and not self._session.is_presenting)
