"""Reuses graphics items from one drawing pass to the next, and detects which have changed."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.plot_view import PlotView

MOVE_TOLERANCE = 0.4  # pixels; a line that has moved less is not repainted
_MAX_UNCACHED_POINTS = 400  # a denser curve is painted faster through a bitmap


class Depth(IntEnum):
    """Z order. Within one depth, items are stacked in drawing order."""

    UNDERLAY = auto()
    BACKGROUND = auto()
    DENSE_PATHS = auto()
    PATHS = auto()
    LANDMARKS = auto()
    MOVING = auto()
    FOREGROUND = auto()
    HIGHLIGHTS = auto()
    HEADS = auto()
    LABELS = auto()


@dataclass
class PoolEntry:
    item: Any
    is_visible: bool = True
    z_value: float = -1.0
    style: object = None
    pixels: Array | None = None
    has_changed: bool = False  # during the current pass

    def update_style(self, style: object) -> bool:
        """Record `style`, and return whether it has changed."""
        has_changed, self.style = style != self.style, style
        if has_changed:
            self.has_changed = True
            self.pixels = None  # the item's bounds depend on its style
        return has_changed

    def update_pixels(self, pixels: Array) -> bool:
        """Return whether `pixels` differ visibly from those recorded, and if so record them."""
        old = self.pixels
        if old is None or old.shape != pixels.shape or abs(pixels - old).max() > MOVE_TOLERANCE:
            self.pixels, self.has_changed = pixels, True
            return True
        return False


class ItemPool:
    """Between `begin_pass` and `end_pass`, the nth request for a kind of item gets the nth item."""

    def __init__(self, view: PlotView, is_cached: bool, z_offset: float) -> None:
        self._view, self._is_cached, self._z_offset = view, is_cached, z_offset
        self._entries: defaultdict[Callable[[], Any], list[PoolEntry]] = defaultdict(list)
        self._used_counts: defaultdict[Callable[[], Any], int] = defaultdict(int)
        self._transform: object = None
        self._request_count = 0

    def begin_pass(self) -> None:
        self._used_counts.clear()
        self._request_count = 0
        if self._view.view_transform is not self._transform:
            self._transform = self._view.view_transform
            for entries in self._entries.values():
                for entry in entries:
                    entry.style = entry.pixels = None
                    self._view.set_cached(entry.item, self._is_cached)

    def end_pass(self) -> None:
        """Hide the items that were not requested, and suspend the caches of those that changed."""
        for create_item, entries in self._entries.items():
            for entry in entries if self._is_cached else ():
                is_dense = entry.pixels is not None and len(entry.pixels) > _MAX_UNCACHED_POINTS
                if entry.has_changed and not is_dense:
                    self._view.suspend_cache(entry.item)
                entry.has_changed = False
            for entry in entries[self._used_counts[create_item] :]:
                if entry.is_visible:
                    entry.is_visible = False
                    entry.item.hide()

    def acquire_entry(self, create_item: Callable[[], Any], depth: Depth) -> PoolEntry:
        """Return the next entry made by `create_item`."""
        entries, index = self._entries[create_item], self._used_counts[create_item]
        self._used_counts[create_item] += 1
        if index == len(entries):
            entries.append(PoolEntry(item := create_item()))
            self._view.view_box.addItem(item, ignoreBounds=True)
            self._view.set_cached(item, self._is_cached)
            if self._view.style_provider.is_figure and hasattr(item, "setExportMode"):
                item.setExportMode(True)  # symbols are drawn as paths, at any resolution
        entry = entries[index]
        self._request_count += 1
        if (z_value := depth + self._z_offset + self._request_count / 1e6) != entry.z_value:
            entry.z_value = z_value
            entry.item.setZValue(z_value)
        if not entry.is_visible:
            entry.is_visible = True
            entry.item.show()
        return entry
