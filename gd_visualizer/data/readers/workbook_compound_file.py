"""Extraction of a stream from a compound file ([MS-CFB]), the container of an xls workbook."""

import struct
from collections.abc import Sequence

_MAX_SECTOR_INDEX = 0xFFFFFFFA  # greater values mark the end of a chain or an unused entry
_HEADER_BYTE_COUNT, _ENTRY_BYTE_COUNT, _MINI_SECTOR_BYTE_COUNT = 512, 128, 64


def read_stream(data: bytes, names: Sequence[str]) -> bytes:
    """Return the stream with the first of `names` that exists in `data`, or b"" if none does."""
    (sector_shift,) = struct.unpack_from("<H", data, 30)
    directory_start, mini_cutoff, mini_table_start, index_sector = struct.unpack_from(
        "<I4xII4xI", data, 48
    )
    if sector_shift not in (9, 12):
        raise ValueError(f"The sector shift must be 9 or 12; got {sector_shift}.")
    size = 1 << sector_shift
    sectors = data[size:]
    table_sectors = _unpack_indices(data[76:_HEADER_BYTE_COUNT])
    while index_sector <= _MAX_SECTOR_INDEX and len(table_sectors) * size < len(data):
        *indices, index_sector = _unpack_indices(_get_sector(sectors, size, index_sector))
        table_sectors += indices
    table = _unpack_indices(
        b"".join(_get_sector(sectors, size, index) for index in dict.fromkeys(table_sectors))
    )
    directory = _read_chain(sectors, size, table, directory_start)
    entries: dict[str, tuple[int, int]] = {}
    for offset in range(0, len(directory) - _ENTRY_BYTE_COUNT + 1, _ENTRY_BYTE_COUNT):
        name = directory[offset : offset + 64].decode("utf_16_le", "replace").partition("\0")[0]
        entries.setdefault(name.lower(), struct.unpack_from("<II", directory, offset + 116))
    for name in names:
        if name.lower() in entries:
            start, byte_count = entries[name.lower()]
            if byte_count < mini_cutoff:  # a short stream is stored inside the root entry's
                mini_table = _unpack_indices(_read_chain(sectors, size, table, mini_table_start))
                sectors = _read_chain(sectors, size, table, next(iter(entries.values()))[0])
                size, table = _MINI_SECTOR_BYTE_COUNT, mini_table
            return _read_chain(sectors, size, table, start)[:byte_count]
    return b""


def _get_sector(sectors: bytes, size: int, index: int) -> bytes:
    return sectors[index * size : (index + 1) * size]


def _unpack_indices(data: bytes) -> list[int]:
    return list(struct.unpack_from(f"<{len(data) // 4}I", data))


def _read_chain(sectors: bytes, size: int, table: list[int], index: int) -> bytes:
    parts: dict[int, bytes] = {}
    while index <= _MAX_SECTOR_INDEX:
        if index in parts:
            raise ValueError(f"Sector {index} occurs twice in a chain.")
        parts[index] = _get_sector(sectors, size, index)
        index = table[index]
    return b"".join(parts.values())
