import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
from io import BytesIO
from zipfile import ZipFile

import pytest
from export_lessons import MARKUP, NOTES, make_scene, write_lesson_file
from PIL import Image, ImageColor
from pptx import Presentation
from PySide6.QtWidgets import QApplication
from samples import run_command

from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.views.export.figure import Figure
from gd_visualizer.views.export.lesson_writers import MAX_SCENE_COUNT
from gd_visualizer.views.theme.metrics import THEMES

pytestmark = pytest.mark.usefixtures("qapp")

# The panels use the font's tabular digits, whose glyphs have private-use code points.
TABULAR_DIGITS = {0xE071 + digit: str(digit) for digit in range(10)}


@pytest.fixture
def export_lesson(tmp_path):
    def export(suffix, *options, lesson=None, source=None):
        path = tmp_path / f"out{suffix}"
        source = source or write_lesson_file(tmp_path, lesson)
        assert run_command("export", source, "--out", path, *options) == (0, "", "")
        return path

    return export


def read_pdf_pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    output = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout
    return [
        " ".join(page.split())
        for page in output.decode().translate(TABULAR_DIGITS).split("\f")[:-1]
    ]


def read_picture(slide):
    return Image.open(BytesIO(slide.shapes[-1].image.blob))


def test_pdf_has_a_page_of_text_for_each_scene(export_lesson):
    first, second, third = pages = read_pdf_pages(path := export_lesson(".pdf"))
    for text in ("One step", "The slope is", "Goal: cost < 0.2", "What is W after", "epoch 3 / 3"):
        assert text in first
    assert r"\sum" not in first and r"$\frac{1$" in first
    assert "기울기의" in second and "epoch 0 / 3" in second
    assert "</script> {{ 7" in third and "49" not in third
    assert "speaker" not in "".join(pages) and b"private-name" not in path.read_bytes()


def test_scene_option_picks_one_page_and_at_option_its_epoch(export_lesson):
    (page,) = read_pdf_pages(export_lesson(".pdf", "--scene", 1, "--at", 2))
    assert "One step" in page and "epoch 2 / 3" in page


def test_pdf_of_a_single_view_has_no_heading(export_lesson):
    (page,) = read_pdf_pages(export_lesson(".pdf", source="six-points"))
    assert "The line" in page and "Scene" not in page


def test_slides_have_placeholders_notes_and_an_animation(export_lesson):
    presentation = Presentation(export_lesson(".pptx"))
    assert presentation.slide_width * 9 == presentation.slide_height * 16
    first, _, third = slides = list(presentation.slides)
    assert [slide.shapes.title.text for slide in slides] == ["One step", "기울기의 유도", MARKUP]
    caption, goal, question = first.placeholders[1].text_frame.paragraphs
    assert "".join(caption.text.split()) == r"Theslopeis(2/m)∑xiri,not$\frac{1$."
    assert [run.text for run in caption.runs if run._r.rPr.get("baseline")] == ["i", "i"]
    assert (goal.text, question.text) == ("Goal: cost < 0.2", "Question: What is W after one step?")
    assert first.notes_slide.notes_text_frame.text == f"{NOTES}\nThe answer is 0.91."
    assert third.placeholders[1].text_frame.paragraphs[0]._p.pPr.get("rtl") == "1"
    assert [read_picture(slide).format for slide in slides] == ["GIF", "PNG", "PNG"]
    assert read_picture(first).n_frames > 10
    background = read_picture(first).convert("RGB").getpixel((0, 0))
    assert background == ImageColor.getrgb(THEMES["light"].page_color)
    assert "Cost by epoch" in first.shapes[-1].element.nvPicPr.cNvPr.get("descr")
    assert not any(isinstance(widget, Figure) for widget in QApplication.topLevelWidgets())


def test_student_slides_hold_no_notes_or_metadata(export_lesson):
    with ZipFile(export_lesson(".pptx", "--no-notes", "--panel", "fit")) as archive:
        names = archive.namelist()
        parts = [archive.read(name) for name in names if name.endswith((".xml", ".rels"))]
    assert all(ET.fromstring(part) is not None for part in parts)
    assert not re.search("notes|thumbnail|printer|embeddings", " ".join(names))
    assert not re.search(rb"speaker|answer is|private-name|Steve", b"".join(parts))


def test_very_long_text_leaves_space_for_the_panels(export_lesson):
    slide = Slide(make_scene(cards=(0,)), "title " * 2000, "x" * 20_000, skips_run=True)
    presentation = Presentation(export_lesson(".pptx", lesson=Lesson((slide,))))
    assert presentation.slides[0].shapes.title.text == slide.title
    assert presentation.slides[0].shapes[-1].height > 0.6 * presentation.slide_height
    (page,) = read_pdf_pages(export_lesson(".pdf", lesson=Lesson((slide,))))
    assert "…" in page and "The line" in page


def test_slides_follow_the_language_and_the_theme(export_lesson):
    options = "--scene", 1, "--lang", "ko", "--theme", "dark"
    (slide,) = Presentation(export_lesson(".pptx", *options, source="gradient-descent")).slides
    assert re.search("[가-힣]", slide.shapes.title.text)
    assert read_picture(slide).getpixel((0, 0)) == ImageColor.getrgb(THEMES["dark"].page_color)
    assert slide.slide_layout.slide_master.element.xpath("p:clrMap/@tx1") == ["lt1"]


def test_notebook_holds_every_scene_or_one(export_lesson):
    def read_notebook(*options):
        return str(json.loads(export_lesson(".ipynb", *options).read_bytes())["cells"])

    text = read_notebook()
    assert "One step" in text and "기울기의 유도" in text and "speaker" not in text
    assert "One step" not in read_notebook("--scene", 2)


def test_too_many_scenes_are_refused_and_the_file_is_kept(tmp_path):
    source = write_lesson_file(tmp_path, Lesson((Slide(make_scene()),) * (MAX_SCENE_COUNT + 1)))
    (path := tmp_path / "a.html").write_text("previous")
    status, _, error = run_command("export", source, "--out", path)
    assert (status, error) == (2, "An export holds at most 100 scenes; this lesson has 101.\n")
    assert path.read_text() == "previous"


def test_scene_zero_is_not_the_whole_lesson(tmp_path):
    options = "--scene", 0, "--out", tmp_path / "a.pdf"
    assert run_command("export", "gradient-descent", *options)[0] == 2
