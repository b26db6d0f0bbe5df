"""The status message or run diagnosis, with a button for its fix and a progress bar."""

from dataclasses import replace

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.documents.penalty_edits import with_tuned_penalty
from gd_visualizer.model.lesson import Slide
from gd_visualizer.reports.diagnosis import diagnose_run
from gd_visualizer.reports.log_verdict import describe_verdict
from gd_visualizer.reports.pacing import has_visible_run, should_play_run
from gd_visualizer.reports.phrases import describe_skipped_rows
from gd_visualizer.state.presenter_tools import PresenterTools
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.theme.color_roles import MODEL_COLOR, TEXT_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import Readout, create_button


class StatusLine(QWidget):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        task_manager: TaskManager,
        tools: PresenterTools,
    ) -> None:
        super().__init__()
        self._session, self._style_provider, self._task_manager = (
            session,
            style_provider,
            task_manager,
        )
        self._tools = tools
        self.message = Readout(style_provider, 1.05, TEXT_COLOR, Qt.AlignmentFlag.AlignLeft)
        self.fix_button = create_button("", _("Apply this fix; it can be undone"), self._apply_fix)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName(_("Progress"))
        self.cancel_button = create_button(
            _("Cancel"), _("Stop, and leave everything as it was"), task_manager.cancel_task
        )
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.message, 1)
        for widget in (self.fix_button, self.progress, self.cancel_button):
            layout.addWidget(widget)
        for signal in (
            session.result_changed,
            session.message_changed,
            task_manager.changed,
            tools.changed,
            style_provider.changed,
        ):
            signal.connect(self._refresh_status)
        session.playback.state_changed.connect(self._refresh_status)
        session.playback.readout_changed.connect(self._refresh_if_visibility_changed)
        self._is_diagnosis_hidden = False
        self._refresh_status()

    @property
    def _slide(self) -> Slide:
        """The selected slide, or a default one during a detour to other data."""
        workspace = self._session.workspace
        return Slide(workspace.scene) if workspace.is_off_slide else workspace.slide

    @property
    def _should_hide_diagnosis(self) -> bool:
        """Whether the diagnosis would reveal an outcome that the scene does not show.

        Outside a lesson, a divergence is explained at once: the user has just caused it.
        """
        result = self._session.result
        if self._session.is_scratch and result.run.trace.outcome == "diverged":
            return False
        if self._slide.skips_run or not has_visible_run(result.scene):
            return True
        return (
            not result.scene.view.show_future_path and self._session.playback.epoch < result.epochs
        )

    @Slot()
    def _refresh_if_visibility_changed(self) -> None:
        if self._is_diagnosis_hidden != self._should_hide_diagnosis:
            self._refresh_status()

    @Slot()
    def _refresh_status(self) -> None:
        session, task, metrics = (
            self._session,
            self._task_manager.current_task,
            self._style_provider.metrics,
        )
        diagnosis = diagnose_run(session.result.run)
        self._is_diagnosis_hidden = self._should_hide_diagnosis
        message, is_error = diagnosis.message, diagnosis.kind == "diverged"
        fix_label = diagnosis.fix_label
        if self._is_diagnosis_hidden:
            message, is_error, fix_label = "", False, ""
            if session.playback.is_playing:
                message = _("Running…")
            elif should_play_run(self._slide, session.result) and not session.playback.is_at_end:
                message = _("Press Space to see what happens.")
        if (check := session.result.log_check) is not None:
            message, is_error, fix_label = describe_verdict(check), check.verdict != "correct", ""
        if not session.scene.data.is_built_in:
            message = f"{describe_skipped_rows(session.scene.data, max_lines=0)} {message}".strip()
        if session.message or task:
            message = session.message or (task[0] if task else "")
            is_error, fix_label = session.message_is_error and bool(session.message), ""
        self.message.color = MODEL_COLOR if is_error else TEXT_COLOR
        self.message.set_text(message)
        self.fix_button.setText(fix_label)
        self.fix_button.setAccessibleName(fix_label or _("Fix"))
        self.fix_button.setVisible(bool(fix_label) and self._tools.tool is None)
        progress_fraction = task[1] if task else session.result.progress
        self.progress.setFixedWidth(metrics.to_pixels(9))
        self.progress.setVisible(bool(task) or (progress_fraction < 1 and not session.is_dragging))
        self.progress.setValue(round(1000 * progress_fraction))
        self.cancel_button.setVisible(bool(task))
        self.setFixedHeight(metrics.to_pixels(2.05))

    def _apply_fix(self) -> None:
        result = self._session.result
        if result.scene is not self._session.scene:
            return
        diagnosis = diagnose_run(result.run)
        if diagnosis.needs_penalty:
            self._session.update_scene(with_tuned_penalty(result.scene))
        elif diagnosis.fix:
            self._session.update_scene(replace(result.scene, method=diagnosis.fix))
