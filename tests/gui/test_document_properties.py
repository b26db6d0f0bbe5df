"""Seeded random editing sessions in up to two windows, checked against a model of an editor.

A scene is identified by its learning rate, and every edit enters a unique learning rate.
"""

import itertools
import random
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from samples import list_learning_rates, write_lesson

from gd_visualizer.documents.lesson_file import open_lesson
from gd_visualizer.documents.recovery_file import read_recovery_file


@dataclass
class DocumentModel:
    path: Path
    rates: list
    saved_rates: list | None  # None if recovered after its file changed
    undo_stack: list = field(default_factory=list)

    @property
    def is_modified(self):
        return self.rates != self.saved_rates


class EditorMachine:
    def __init__(self, launch, directory, seed):
        self.launch, self.directory, self.random = launch, directory, random.Random(seed)
        self.unique_rates = (count / 100_000 for count in itertools.count(1))
        self.rates_by_path = {}  # the expected rates in each file
        self.models_by_driver = {}  # each driver's DocumentModel
        self.closed_documents = []  # unsaved, so they must be recoverable
        for name in ("a", "b"):
            self.write_externally(directory / f"{name}.gdv")

    def run_step(self):
        if not self.models_by_driver or (
            len(self.models_by_driver) == 1 and self.random.random() < 0.1
        ):
            self.start_window()
        else:
            driver = self.random.choice(list(self.models_by_driver))
            weights = {
                self.edit_learning_rate: 6,
                self.duplicate_slide: 2,
                self.undo_edit: 3,
                self.save_document: 4,
                self.save_document_as: 1,
                self.open_document: 2,
                self.change_file: 2,
                self.quit_window: 2,
                self.kill_window: 2,
                self.recover_document: 3,
            }
            (action,) = self.random.choices(list(weights), list(weights.values()))
            action(driver, self.models_by_driver[driver])
        self.check_invariants()

    def check_invariants(self):
        for driver, model in self.models_by_driver.items():
            driver.activate_window()
            driver.wait_for_file_check()
            rates_on_disk = self.rates_by_path[model.path]
            if rates_on_disk != model.saved_rates and not model.is_modified:
                model = self.models_by_driver[driver] = self.load_model(model.path)
            elif rates_on_disk == model.rates:
                model.saved_rates = rates_on_disk
            assert driver.message_box is None
            assert driver.learning_rates == model.rates
            title = model.path.name + " •" * model.is_modified
            assert driver.window.windowTitle() == f"{title} – GD Visualizer"
        lessons = {path: open_lesson(path) for path in self.directory.iterdir()}
        assert {
            path: list_learning_rates(lesson) for path, lesson in lessons.items()
        } == self.rates_by_path
        datasets = {s.scene.data.title for lesson in lessons.values() for s in lesson.slides}
        assert datasets == {"test"}

    def load_model(self, path):
        return DocumentModel(path, self.rates_by_path[path], self.rates_by_path[path])

    def write_externally(self, path):
        self.rates_by_path[path] = [next(self.unique_rates), next(self.unique_rates)]
        write_lesson(path, self.rates_by_path[path])

    def start_window(self):
        # A document that now equals its file is no longer unsaved.
        unsaved_documents = [
            m for m in self.closed_documents if m.rates != self.rates_by_path[m.path]
        ]
        self.closed_documents = unsaved_documents
        if unsaved_documents and self.random.random() < 0.6:
            driver = self.launch()
            self.track_recovered_document(driver)
        else:
            path = self.random.choice(list(self.rates_by_path))
            driver = self.launch(path)
            self.models_by_driver[driver] = self.load_model(path)
        states = [read_recovery_file(offer.path) for offer in driver.window.recovery.offers]
        offered_documents = [
            (state.document.path, list_learning_rates(state.workspace.lesson)) for state in states
        ]
        assert sorted(offered_documents) == sorted(
            (model.path, model.rates) for model in unsaved_documents
        )

    def track_recovered_document(self, driver):
        key = driver.session.document.path, driver.learning_rates
        model = next(model for model in self.closed_documents if (model.path, model.rates) == key)
        self.closed_documents.remove(model)
        is_unchanged = self.rates_by_path[model.path] == model.saved_rates
        self.models_by_driver[driver] = DocumentModel(
            *key, model.saved_rates if is_unchanged else None
        )

    def edit_learning_rate(self, driver, model):
        driver.press_keys(self.random.choice(["PgUp", "PgDown"]))
        model.undo_stack.append(model.rates)
        model.rates = list(model.rates)
        model.rates[driver.session.workspace.index] = rate = next(self.unique_rates)
        driver.type_text("Learning rate", str(rate))

    def duplicate_slide(self, driver, model):
        index = driver.session.workspace.index
        model.undo_stack.append(model.rates)
        model.rates = model.rates[: index + 1] + model.rates[index:]
        driver.press_keys("Ctrl+D", "Return")

    def undo_edit(self, driver, model):
        driver.press_keys("Ctrl+Z")
        model.rates = model.undo_stack.pop() if model.undo_stack else model.rates
        driver.wait_for_file_check()

    def save_document(self, driver, model):
        driver.press_keys("Ctrl+S")
        self.finish_saving(driver, model)

    def finish_saving(self, driver, model):
        """Return whether the file was written."""
        if self.rates_by_path[model.path] != model.saved_rates:
            button_label = self.random.choice(["Overwrite", "Cancel"])
            driver.answer_question(button_label)
            if button_label == "Cancel":
                return False
        self.rates_by_path[model.path] = model.saved_rates = model.rates
        return True

    def save_document_as(self, driver, model):
        model.path = self.directory / f"copy-{len(self.rates_by_path)}.gdv"
        driver.press_keys("Ctrl+Shift+S")
        driver.choose_file(model.path)
        self.rates_by_path[model.path] = model.saved_rates = model.rates

    def confirm_replacing(self, driver, model):
        """Return whether the document is replaced. A modified one must prompt."""
        if not model.is_modified:
            return True
        button_label = self.random.choice(["Save", "Don't save", "Cancel"])
        driver.answer_question(button_label)
        return (
            self.finish_saving(driver, model)
            if button_label == "Save"
            else button_label != "Cancel"
        )

    def open_document(self, driver, model):
        path = self.random.choice(list(self.rates_by_path))
        driver.press_keys("Ctrl+O")
        driver.choose_file(path)
        if self.confirm_replacing(driver, model):
            self.models_by_driver[driver] = self.load_model(path)

    def recover_document(self, driver, model):
        offers = driver.window.recovery.offers
        if len(self.models_by_driver) > 1 or not offers or not offers[0].path.exists():
            return
        state = read_recovery_file(offers[0].path)
        if state.has_unsaved_work and not model.is_modified:
            driver.click_control("Recover")
            self.track_recovered_document(driver)
            driver.wait_for_autosave()

    def change_file(self, driver, model):
        self.write_externally(model.path)

    def quit_window(self, driver, model):
        driver.press_keys("Ctrl+Q")
        assert not driver.window.isVisible()
        self.remove_window(driver, model)

    def kill_window(self, driver, model):
        """Close without the normal exit steps. test_recovery.py kills real processes."""
        driver.wait_for_autosave()
        driver.window.close_without_prompt()
        self.remove_window(driver, model)

    def remove_window(self, driver, model):
        driver.close()
        del self.models_by_driver[driver]
        if model.is_modified:
            self.closed_documents.append(model)


@pytest.mark.parametrize("seed", range(3))
def test_no_edit_is_lost_and_no_other_file_is_touched(launch, tmp_path, seed):
    (directory := tmp_path / "lessons").mkdir()
    machine = EditorMachine(launch, directory, seed)
    for _ in range(50):
        machine.run_step()
