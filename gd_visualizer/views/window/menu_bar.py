"""Builds QMenus and QActions from `Menu` and `Command` definitions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from gd_visualizer.views.window.command_types import Command, Menu


class MenuBar(QMenuBar):
    def __init__(
        self, window: QWidget, menus: list[Menu], commit_input: Callable[[], bool]
    ) -> None:
        """`commit_input` runs before each command, which is skipped if it returns False."""
        super().__init__(window)
        self._commit_input = commit_input
        self.commands: dict[str, Command] = {}
        self.actions_by_name: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for menu in menus:
            self.addMenu(self._build_menu(menu))
        # Shortcuts must also work in presentation mode, which hides the menu bar.
        window.addActions(list(self.actions_by_name.values()))

    @property
    def callbacks(self) -> dict[str, Callable[[], object]]:
        return {name: command.run for name, command in self.commands.items()}

    @Slot()
    def refresh(self) -> None:
        for name, command in self.commands.items():
            self.actions_by_name[name].setEnabled(command.is_enabled())
            if command.is_checked is not None:
                self.actions_by_name[name].setChecked(command.is_checked())

    def _build_menu(self, menu: Menu) -> QMenu:
        qt_menu = self.menus[menu.name] = QMenu(menu.title, self)
        qt_menu.aboutToShow.connect(self.refresh)
        for entry in menu.entries:
            if entry is None:
                qt_menu.addSeparator()
            elif isinstance(entry, Menu):
                qt_menu.addMenu(self._build_menu(entry))
            else:
                action = QAction(entry.title, self, checkable=entry.is_checked is not None)
                action.setShortcuts([QKeySequence(keys) for keys in entry.keys])
                action.triggered.connect(partial(self._run_command, entry))
                qt_menu.addAction(action)
                self.commands[entry.name], self.actions_by_name[entry.name] = entry, action
        return qt_menu

    def _run_command(self, command: Command, checked: bool = False) -> None:
        if self._commit_input():
            command.run()
