"""The actions of the monkey test."""

import numpy as np
from monkey_controls import choose_menu_item, choose_position, operate_control
from monkey_coverage import EXPORT_NAMES
from monkey_inputs import (
    EXPORT_LESSON_NAME,
    INPUT_FILES,
    REMOTE_KEYS,
    TEXT_INPUTS,
    write_input_files,
)
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox
from student_logs import FORMATS as LOG_FORMATS
from student_logs import MISTAKES, print_log, run_loop
from window_driver import LEFT, RIGHT, WindowDriver, accept_path, process_events

from gd_visualizer.documents.library import LESSONS, load_built_in_lesson, load_examples
from gd_visualizer.documents.uncertainty_edits import with_draw_count
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.problems.page_specs import list_pages, with_page
from gd_visualizer.problems.uncertainty_pages import has_likelihood
from gd_visualizer.state.memory import MemoryReleaser
from gd_visualizer.views.plotting.panel import PanelStack

ACTION_WEIGHTS = {
    "trigger_command": 20,
    "use_window_control": 14,
    "use_sidebar_control": 24,
    "use_dialog_control": 12,
    "edit_exercise": 0.5,
    "select_group": 10,
    "use_context_menu": 0.5,
    "press_remote_keys": 3,
    "annotate_scene": 1,
    "use_presenter_control": 2,
    "drag_panel": 14,
    "hover_and_scroll": 4,
    "select_page": 10,
    "open_file": 4,
    "paste_text": 1,
    "paste_log": 1,
    "open_lesson_scene": 3,
    "open_example": 1,
    "seek_playback": 6,
    "resize_window": 0.5,
    "export_file": 0.2,
    "restart_window": 0.2,
}
# The dialogs that have many controls.
_DIALOG_COMMANDS = ("columns", "table", "generate", "edit-notes", "check-log", "export-lesson")
_WINDOW_SIZE = (1100, 720)
_EXPORT_SIZE = "320x240"


class Actions:
    """Each method named in `ACTION_WEIGHTS` appends what it chose to the last `history` entry."""

    def __init__(self, directory, random, history, checker, coverage):
        self._directory, self._random, self._history = directory, random, history
        self._checker, self._coverage = checker, coverage
        self._input_paths = write_input_files(directory / "inputs")
        self.driver = None

    @property
    def window(self):
        return self.driver.window

    def wait_for_memory_release(self):
        """Stay idle for a few seconds, as a user often does."""
        self.driver.session.playback.pause_playing()
        self.driver.wait_until(lambda: self._memory_releaser.is_idle, 10)

    def open_window(self, arguments=(), wait_for_idle=True):
        self.driver = WindowDriver(self._directory, _WINDOW_SIZE, arguments, wait_for_idle)
        self._checker.driver = self.driver
        self._memory_releaser = MemoryReleaser(self.driver.session)  # as in `configure_runtime`

    def close_window(self):
        self._coverage.record_use("commands", "quit")
        self.driver.wait_until(lambda: not self.window.documents.monitor.is_saving)  # defers a quit
        self.window.menu_bar.callbacks["quit"]()
        self._checker.check_threads_stopped()
        self.driver.close()

    def trigger_command(self):
        actions = self.window.menu_bar.actions_by_name
        names = [name for name in actions if name != "quit" and actions[name].isEnabled()]
        name = "undo" if self._random.random() < 0.05 else self._choose_name("commands", names)
        self._run_command(name)

    def use_window_control(self):
        sidebar = self.driver.sidebar
        self._use_control(self.window, lambda widget: not sidebar.isAncestorOf(widget))

    def use_sidebar_control(self):
        if not self.driver.sidebar.isVisible() and self._random.random() < 0.2:
            self._run_command("controls")
        self._use_control(self.window, self.driver.sidebar.isAncestorOf)

    def use_dialog_control(self):
        if dialogs := [dialog for dialog in self.window.dialogs.values() if dialog.isVisible()]:
            self._use_control(self._random.choice(dialogs))
        else:
            self._run_command(self._random.choice(_DIALOG_COMMANDS))

    def edit_exercise(self):
        """Use several controls in a row, since most of them are enabled by an earlier choice."""
        self._run_command("edit-notes")
        for _index in range(4):
            if (dialog := self.window.dialogs.get("scene")) is not None:
                self._use_control(dialog)

    def use_presenter_control(self):
        if (presenter_window := self.window.presentation.presenter_window) is not None:
            self._use_control(presenter_window)

    def select_group(self):
        self._use_control(self.window, self.driver.sidebar.group_tabs.buttons.__contains__)

    def use_context_menu(self):
        menu = self.window.menu_bar.menus[self._random.choice(["scene", "recent"])]
        self._log_choice(choose_menu_item(self._random, menu))

    def press_remote_keys(self):
        self.window.activateWindow()
        for key in self._random.choices(REMOTE_KEYS, k=3):
            self._log_choice(key)
            process_events()
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(key))
            self._coverage.record_window_state(self.window)

    def annotate_scene(self):
        window, session = self.window, self.driver.session
        was_presenting, tool_name = session.is_presenting, self._random.choice(["pen", "pointer"])
        self._run_command("present-here")
        self._run_command(tool_name)
        overlay, workspace = window.central_widget.annotation_overlay, session.workspace
        start, end = (choose_position(self._random, overlay) for _index in range(2))
        self.driver.drag_mouse(overlay, start, end, after_move=overlay.repaint, move_count=2)
        if session.workspace is not workspace:
            self._checker.record_failure("a drag with the pen or the pointer changed the workspace")
        self._coverage.record_window_state(window)
        self.use_presenter_control()
        if not was_presenting:
            window.presentation.stop_presenting()

    def drag_panel(self):
        panel, button = self._choose_panel(), self._random.choice([LEFT] * 4 + [RIGHT])
        start = choose_position(self._random, panel)
        end = self._random.choice([start, choose_position(self._random, panel)])
        self.driver.drag_mouse(panel, start, end, button, after_move=process_events, move_count=2)

    def hover_and_scroll(self):
        panel, notch_count = self._choose_panel(), self._random.choice([-30, -1, 1, 8, 60])
        self.driver.move_mouse(panel, choose_position(self._random, panel))
        self.driver.scroll_wheel(panel, choose_position(self._random, panel), notch_count)

    def select_page(self):
        scene = self.driver.scene
        pages = {page.name: page for card in ALL_CARDS for page in list_pages(scene, card)}
        self._log_choice(name := self._choose_name("pages", [*pages]))
        self.driver.session.update_scene(with_page(scene, pages[name]).with_view(cards=ALL_CARDS))

    def open_file(self):
        path = self._random.choice([*self._input_paths, self._directory / "missing.csv"])
        self._log_choice(path.name)
        self.window.importer.open_file(path)

    def paste_text(self):
        QApplication.clipboard().setText(self._random.choice([*INPUT_FILES.values(), *TEXT_INPUTS]))
        self.window.importer.paste_clipboard()

    def paste_log(self):
        data, mistake = self.driver.scene.data, self._random.choice([None, *MISTAKES])
        if not (data.features and 0 < data.row_count <= 500):
            return
        x = np.column_stack([column.values for column in data.features])
        rate, start = self._random.choice([1e-4, 0.01, 3]), [0.5] * (x.shape[1] + 1)
        rows = run_loop(x, data.target.values, rate, start, 30, mistake=mistake)
        self._log_choice(f"{mistake} {rate}")
        QApplication.clipboard().setText(print_log(rows, self._random.choice([*LOG_FORMATS])))
        self.window.importer.paste_clipboard()
        if self._random.random() < 0.3:
            self._run_command("check-log")

    def open_lesson_scene(self):
        """Show any built-in scene, since few random actions reach priors or exercises."""
        session = self.driver.session
        slide = self._random.choice(load_built_in_lesson(self._random.choice([*LESSONS])).slides)
        self._log_choice(slide.title)
        if session.is_presenting or not (slide.question or slide.goal):
            session.update_scene(slide.scene)
        else:
            session.update_workspace(session.workspace.insert_slide(slide))

    def open_example(self):
        self._log_choice(name := self._random.choice([*load_examples()]))
        scene = load_examples()[name]
        if has_likelihood(scene.model) and self._random.random() < 0.5:
            scene = with_draw_count(scene, 20)
        self.driver.session.update_scene(scene)

    def seek_playback(self):
        fraction = self._random.choice([self._random.random(), 1])
        self.driver.session.playback.pause_at_fraction(fraction)

    def resize_window(self):
        self.window.resize(self._random.randint(760, 1500), self._random.randint(500, 900))

    def export_file(self):
        """Start an export from the Export dialog; it usually continues during the next actions."""
        name = self._choose_name("exports", EXPORT_NAMES, bias=1)
        path, is_lesson = self._directory / name, name.startswith("lesson")
        self._log_choice(name)
        if is_lesson and not self._open_export_lesson():
            return
        self.window.show_dialog("export")
        dialog = self.window.dialogs["export"]
        for box, value in ((dialog.format_box, path.suffix), (dialog.scope_box, is_lesson)):
            if box.isEnabled():
                self.driver.select_row(box, [key for key, _label in box.options].index(value))
        dialog.size_box.setEditText(_EXPORT_SIZE)
        QTest.mouseClick(dialog.save_button, LEFT)
        for file_dialog in self._list_visible_dialogs(QFileDialog):
            accept_path(file_dialog, path)
            self._coverage.record_use("exports", name)
            if not path.exists():  # finish each format once, since later actions often cancel it
                is_idle = self.driver.wait_until(lambda: not self.window.task_manager.current_task)
                if is_idle and not path.exists():
                    self._checker.record_failure(f"the export did not write {name}")

    def restart_window(self):
        """Close the window, canceling its tasks. A new one resumes or offers the unsaved work."""
        self.close_window()
        self.open_window(self._random.choice([(), ("six-points",)]), wait_for_idle=False)

    def answer_dialogs(self):
        """Answer each modal dialog, and occasionally close a modeless one."""
        for dialog in self._list_visible_dialogs(QDialog):
            if isinstance(dialog, QMessageBox):
                self._random.choice(dialog.buttons()).click()
            elif isinstance(dialog, QFileDialog):
                self._answer_file_dialog(dialog)
            elif self._random.random() < 0.05:
                dialog.reject()

    def _answer_file_dialog(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            self._log_choice((path := self._random.choice(self._input_paths)).name)
            accept_path(dialog, path)
        elif dialog.defaultSuffix() == "gdv" and self._random.random() < 0.5:
            accept_path(dialog, self._directory / "saved.gdv")
        else:  # a long lesson at the default size would take minutes to export
            dialog.reject()

    def _open_export_lesson(self):
        """Return whether the short lesson is open; a prompt about unsaved work may cancel it."""
        path, session = self._directory / "inputs" / EXPORT_LESSON_NAME, self.driver.session
        self.window.importer.open_file(path)
        for _attempt in range(2):
            self.driver.wait_until(lambda: not self.window.task_manager.current_task, 2)
            self.answer_dialogs()
        return session.document.path == path and 1 < len(session.workspace.lesson.slides) < 5

    def _run_command(self, name):
        self._log_choice(name)
        if (action := self.window.menu_bar.actions_by_name[name]).isEnabled():
            self._coverage.record_use("commands", name)
            action.trigger()

    def _use_control(self, window, predicate=lambda widget: True):
        controls = self._coverage.list_controls(window)
        if names := [name for widget, name in controls.items() if predicate(widget)]:
            self._log_choice(name := self._choose_name("controls", names))
            widget = self._random.choice(
                [w for w in controls if controls[w] == name and predicate(w)]
            )
            self._coverage.record_use("controls", name)
            self._log_choice(operate_control(self.driver, self._random, widget))

    def _choose_name(self, category, names, bias=0.5):
        """Return one of `names`; with probability `bias`, one of the least used."""
        if self._random.random() < bias:
            counts = self._coverage.counts[category]
            min_count = min(counts[name] for name in names)
            names = [name for name in names if counts[name] == min_count]
        return self._random.choice(names)

    def _choose_panel(self):
        panel = self._random.choice(self.window.central_widget.panel_grid.panels)
        panel = self._random.choice(panel.panels) if isinstance(panel, PanelStack) else panel
        self._log_choice(type(panel).__name__)
        return panel

    def _list_visible_dialogs(self, dialog_type):
        option = Qt.FindChildOption.FindDirectChildrenOnly
        return [d for d in self.window.findChildren(dialog_type, options=option) if d.isVisible()]

    def _log_choice(self, text):
        self._history[-1] = f"{self._history[-1]} {text}".rstrip()
