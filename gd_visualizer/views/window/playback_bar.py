"""Playback controls: play and step buttons, position slider, epoch field and speed selector."""

from PySide6.QtCore import QSize, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.reports.phrases import format_playback_position
from gd_visualizer.state.playback import SPEEDS
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.color_roles import CARD_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.choice import ChoiceBox
from gd_visualizer.views.widgets.controls import configure_control, create_button
from gd_visualizer.views.widgets.editable_readout import EditableReadout
from gd_visualizer.views.widgets.icons import create_icon
from gd_visualizer.views.widgets.slider import Slider
from gd_visualizer.views.window.epoch_input import format_editable_epoch, parse_epoch


class PlaybackBar(QWidget):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self._session, self._style_provider, playback = session, style_provider, session.playback
        self.buttons = {
            "rewind": create_button("", _("Rewind (Home)"), lambda: playback.pause_at_fraction(0)),
            "back": create_button("", _("Step back (Shift+←)"), lambda: playback.advance_steps(-1)),
            "play": create_button("", _("Play or pause (Space)"), playback.toggle_playing),
            "forward": create_button("", _("Step (Shift+→)"), lambda: playback.advance_steps(1)),
            "end": create_button(
                "", _("Jump to the end (End)"), lambda: playback.pause_at_fraction(1)
            ),
        }
        self.buttons["play"].setObjectName("primary")
        self.position_slider = configure_control(
            Slider(style_provider, CARD_COLOR, fills=True), _("Position"), _("Drag through the run")
        )
        self.position_slider.fraction_selected.connect(playback.pause_at_fraction)
        self.position = EditableReadout(
            style_provider,
            _("Go to epoch"),
            _("Type an epoch and press Enter to pause there"),
            lambda: format_editable_epoch(playback.epoch, playback.time_mapping.steps_per_epoch),
        )
        self.position.text_submitted.connect(self._seek_typed_epoch)
        self.speed_box = configure_control(ChoiceBox(), _("Speed"), _("How fast the run plays"))
        self.speed_box.activated.connect(lambda: playback.set_speed(self.speed_box.value))

        self.row_layout = QHBoxLayout(self)
        self.row_layout.setContentsMargins(0, 0, 0, 0)
        for button in self.buttons.values():
            button.setAccessibleName(button.toolTip())
            self.row_layout.addWidget(button)
        self.row_layout.addWidget(self.position_slider, 1)
        self.row_layout.addWidget(self.position)
        self.row_layout.addWidget(self.speed_box)

        playback.position_changed.connect(self._update_slider)
        playback.readout_changed.connect(self._update_position)
        session.result_changed.connect(self._update_position)
        session.scene_changed.connect(self.position.close_editor)
        playback.state_changed.connect(self._update_controls)
        style_provider.changed.connect(self._update_controls)
        self._update_controls()
        self._update_position()

    @Slot(str)
    def _seek_typed_epoch(self, text: str) -> None:
        if not text.strip():
            return
        session, playback = self._session, self._session.playback
        try:
            epoch = parse_epoch(text, session.result.epochs, playback.time_mapping.steps_per_epoch)
        except InputError as error:
            session.show_error(str(error))
            return
        session.show_message("")
        playback.pause_playing()
        playback.seek_epoch(epoch)

    @Slot()
    def _update_slider(self) -> None:
        self.position_slider.set_fraction(self._session.playback.progress_fraction)

    @Slot()
    def _update_position(self) -> None:
        playback = self._session.playback
        self._update_slider()
        self.position.set_text(
            format_playback_position(self._session.result, playback.readout_epoch)
        )

    @Slot()
    def _update_controls(self) -> None:
        metrics, playback = self._style_provider.metrics, self._session.playback
        for name, button in self.buttons.items():
            icon_name = "pause" if name == "play" and playback.is_playing else name
            button.setIcon(
                create_icon(icon_name, "white" if name == "play" else metrics.theme.text_color)
            )
            button.setIconSize(QSize(metrics.to_pixels(1.05), metrics.to_pixels(1.05)))
            button.setFixedSize(
                metrics.to_pixels(6.6 if name == "play" else 2.4), metrics.to_pixels(2.2)
            )
        self.buttons["play"].setText(" " + (_("Pause") if playback.is_playing else _("Play")))
        # While presenting, the tool buttons share the row; the readout shrinks its font to fit.
        position_width = 12 if self._session.is_presenting else 15
        self.position.setFixedSize(metrics.to_pixels(position_width), metrics.to_pixels(2.2))
        self.speed_box.set_options([(speed, f"{speed:g}×") for speed in SPEEDS], playback.speed)
        self.speed_box.setFixedWidth(metrics.to_pixels(5.2))
        self.row_layout.setSpacing(metrics.to_pixels(0.4))
