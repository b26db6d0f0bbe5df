"""Stores the frames of an animation as one base image and the distinct tiles that replace it."""

from io import BytesIO
from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtGui import QImage

TILE_SIZE = 32  # pixels


class TileAtlas:
    """Tiles are numbered in row-major order, both in a frame and in the atlas.

    Attributes:
        changes: For each frame, the tiles that differ from the previous frame, as a flat list of
            (position in the frame, index in the atlas) pairs. The first is relative to the base.
    """

    def __init__(self, base_image: QImage) -> None:
        self.changes: list[list[int]] = []
        self._previous_tiles = _split_tiles(base_image)
        self._indices: dict[bytes, int] = {}

    def add_frame(self, image: QImage) -> None:
        """Append `image`, which has the size of the base image."""
        tiles = _split_tiles(image)
        changes: list[int] = []
        for position in np.flatnonzero((tiles != self._previous_tiles).any(axis=1)).tolist():
            index = self._indices.setdefault(tiles[position].tobytes(), len(self._indices))
            changes += position, index
        self.changes.append(changes)
        self._previous_tiles = tiles

    def encode_tiles(self) -> bytes:
        """Return the atlas as a WebP file; empty if every frame equals the base image."""
        if not (tile_count := len(self._indices)):
            return b""
        column_count = ceil(sqrt(tile_count))
        row_count = ceil(tile_count / column_count)
        tiles = np.zeros((row_count * column_count, TILE_SIZE * TILE_SIZE), np.uint32)
        for tile, index in self._indices.items():
            tiles[index] = np.frombuffer(tile, np.uint32)
        pixels = tiles.reshape(row_count, column_count, TILE_SIZE, TILE_SIZE).swapaxes(1, 2)
        size = column_count * TILE_SIZE, row_count * TILE_SIZE
        return encode_webp(Image.frombytes("RGB", size, pixels.tobytes(), "raw", "BGRX"))


def encode_webp(image: Image.Image) -> bytes:
    """Return `image` without loss, since a lossy codec would blend adjacent tiles."""
    stream = BytesIO()
    image.save(stream, "WEBP", lossless=True, method=4, quality=40)
    return stream.getvalue()


def _split_tiles(image: QImage) -> NDArray[np.uint32]:
    """Return one row for each tile of the 32-bit `image`, padded at the right and the bottom."""
    width, height = image.width(), image.height()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(height, width)
    pixels = np.pad(pixels, ((0, -height % TILE_SIZE), (0, -width % TILE_SIZE)), "edge")
    blocks = pixels.reshape(-1, TILE_SIZE, pixels.shape[1] // TILE_SIZE, TILE_SIZE)
    return blocks.swapaxes(1, 2).reshape(-1, TILE_SIZE * TILE_SIZE)
