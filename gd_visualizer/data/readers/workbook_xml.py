"""Streaming access to the XML members of an xlsx or ods archive."""

from collections.abc import Callable, Iterable, Iterator
from xml.parsers import expat
from zipfile import ZipFile

_CHUNK_BYTE_COUNT = 1_000_000


class XmlArchive:
    """Calls `on_chunk` before each chunk, so that the caller can yield the GIL or cancel."""

    def __init__(self, archive: ZipFile, on_chunk: Callable[[], None]) -> None:
        self._archive, self._on_chunk = archive, on_chunk
        self._members = {_normalize_path(info.filename): info for info in archive.infolist()}

    def __contains__(self, path: str) -> bool:
        return _normalize_path(path) in self._members

    def iterate_chunks(self, path: str) -> Iterator[bytes]:
        with self._archive.open(self._members[_normalize_path(path)]) as stream:
            while chunk := stream.read(_CHUNK_BYTE_COUNT):
                self._on_chunk()
                yield chunk

    def iterate_elements(self, path: str) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield each element's name and attributes without prefixes; none if `path` is missing."""
        elements: list[tuple[str, dict[str, str]]] = []
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _reject_doctype
        parser.StartElementHandler = lambda tag, attributes: elements.append((tag, attributes))
        for chunk in self.iterate_chunks(path) if path in self else ():
            parser.Parse(chunk)
            for tag, attributes in elements:
                yield remove_prefix(tag), {remove_prefix(k): v for k, v in attributes.items()}
            elements.clear()


def parse_chunks(parser: expat.XMLParserType, chunks: Iterable[bytes]) -> None:
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _reject_doctype
    for chunk in chunks:
        parser.Parse(chunk)
    parser.Parse(b"", True)


def remove_prefix(name: str) -> str:
    return name.rpartition(":")[2]


def _normalize_path(path: str) -> str:
    return path.replace("\\", "/").removeprefix("/").lower()


def _reject_doctype(*_arguments: object) -> None:
    raise ValueError("A DOCTYPE is not allowed, because its entities can expand without limit.")
