"""Declarative descriptions of commands and menus."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    is_checked: Callable[[], bool] | None = None
    is_enabled: Callable[[], bool] = lambda: True


@dataclass(frozen=True)
class Menu:
    name: str
    title: str
    entries: list[Command | Menu | None]  # None is a separator
