"""Checks the exported lesson files. It uses only the standard library, so the runner can too."""

import json
import re
import zipfile


def check_pdf(path, scene_count, title):
    page_count = len(re.findall(rb"/Type\s*/Page\b", path.read_bytes()))
    assert page_count == scene_count, f"Expected {scene_count} pages in {path}; got {page_count}."


def check_pptx(path, scene_count, title):
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        slides = [archive.read(name) for name in names if re.match(r"ppt/slides/slide\d", name)]
    assert len(slides) >= scene_count, (
        f"Expected {scene_count} slides in {path}; got {len(slides)}."
    )
    assert title.encode() in b"".join(slides), f"{path} lacks the title {title!r}."
    assert any(name.endswith(".gif") for name in names), f"{path} has no animation."


def check_html(path, scene_count, title):
    text = path.read_text(encoding="utf-8")
    for expected in (title, "data:image/webp;base64,UklGR", '"use strict"'):
        assert expected in text, f"{path} lacks {expected!r}."


def check_ipynb(path, scene_count, title):
    cells = json.loads(path.read_bytes())["cells"]
    text = "".join(line for cell in cells for line in cell["source"])
    for expected in (title, "def descend(", "plt.show()"):
        assert expected in text, f"{path} lacks {expected!r}."


# Each takes the file's path, its number of scenes, and the title of one. That one plays its run.
LESSON_CHECKS = {".pdf": check_pdf, ".pptx": check_pptx, ".html": check_html, ".ipynb": check_ipynb}
