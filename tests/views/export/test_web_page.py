"""Uses an exported page in Chromium."""

import shutil
from base64 import b64decode
from io import BytesIO

import pytest
from export_lessons import MARKUP, make_lesson, write_lesson_file
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from samples import run_command

from gd_visualizer.runs.result import compute_result
from gd_visualizer.views.export import html_lesson
from gd_visualizer.views.export.figure import RenderOptions
from gd_visualizer.views.export.gif_output import to_pillow_image
from gd_visualizer.views.export.writers import prepare_figure

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")


@pytest.fixture(scope="module")
def page_path(qapp, tmp_path_factory):
    directory = tmp_path_factory.mktemp("web")
    options = "--out", directory / "a.html", "--lang", "en"
    assert run_command("export", write_lesson_file(directory), *options) == (0, "", "")
    return directory / "a.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, page_path):
    """The page at 390 px. Fails the test after any error, or any request but for the file."""
    page, urls, errors = browser.new_page(viewport={"width": 390, "height": 844}), [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(page_path.as_uri())
    yield page
    page.close()
    assert not errors
    assert [url for url in urls if not url.startswith("data:")] == [page_path.as_uri()]


def read_canvas(section, frame_index):
    expect(section.locator(".controls")).to_have_attribute("data-drawn-index", str(frame_index))
    url = section.locator("canvas").first.evaluate("canvas => canvas.toDataURL()")
    return Image.open(BytesIO(b64decode(url.partition(",")[2]))).convert("RGB")


def test_cards_are_stacked_on_a_phone_and_side_by_side_on_a_laptop(page):
    def list_boxes():
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return [card.bounding_box() for card in page.locator("#scene-1 .card").all()]

    upper, lower = list_boxes()
    assert upper["x"] == lower["x"] and lower["y"] >= upper["y"] + upper["height"]
    image_width = page.locator(".card img").first.evaluate("image => image.naturalWidth")
    assert html_lesson._FONT_SIZE * upper["width"] / image_width >= 12
    page.set_viewport_size({"width": 1280, "height": 800})
    left, right = list_boxes()
    assert left["y"] == right["y"] and right["x"] >= left["x"] + left["width"]


def test_scrubber_shows_the_pixels_of_the_apps_own_panel(page):
    size = html_lesson._FIGURE_WIDTH, html_lesson._CARD_HEIGHT
    options = RenderOptions(size, card=0, font_size=html_lesson._FONT_SIZE)
    result = compute_result(make_lesson().slides[0].scene)
    figure = prepare_figure(result, options, lambda function: function())
    figure.resize_card(size[1])
    section, contents = page.locator("#scene-1"), set()
    for key, epoch in (("End", 3), ("ArrowLeft", 2), ("Home", 0), ("ArrowRight", 1)):
        section.get_by_role("slider").press(key)
        figure.seek_epoch(epoch)
        contents.add(content := read_canvas(section, epoch).tobytes())
        is_identical = content == to_pillow_image(figure.render_card()).tobytes()
        assert is_identical
        expect(section.locator(".position")).to_have_text(f"epoch {epoch} / 3")
    figure.dispose()
    assert len(contents) == 4


def test_play_runs_to_the_end_and_stops(page):
    section = page.locator("#scene-1")
    section.get_by_role("button", name="Play").press("Space")
    expect(section.locator(".position")).to_have_text("epoch 3 / 3")
    expect(section.get_by_role("button", name="Play")).to_be_visible()


def test_derivation_reveals_one_line_for_each_step(page):
    section, dark_pixel_counts = page.locator("#scene-2"), []
    section.scroll_into_view_if_needed()
    for index in range(5):
        dark_pixel_counts.append(sum(read_canvas(section, index).convert("L").histogram()[:128]))
        expect(section.locator(".position")).to_have_text(f"line {index + 1} / 5")
        section.get_by_role("button", name="Step forward").click()
    assert dark_pixel_counts == sorted(set(dark_pixel_counts))


def test_question_gives_the_apps_feedback(page):
    for scene_number, text, expected in (
        *((1, text, "Correct: 0.91") for text in ("0.91", "0,91", "91/100", "9.1×10⁻¹", "91e-2")),
        (1, "0.5", "Too low; try again."),
        (1, "1,000", "Too high; try again."),
        (1, "1/0", "“1/0” is not a number."),
        (1, "<b>$&", "“<b>$&” is not a number."),
        (3, "−91", "Correct: −91"),
    ):
        section = page.locator(f"#scene-{scene_number}")
        section.get_by_role("textbox").fill(text)
        section.get_by_role("textbox").press("Enter")
        assert section.locator("output").inner_text() == expected
    section.get_by_role("button", name="Show the answer").click()
    assert section.locator("output").inner_text() == "The answer is −91."


def test_user_text_stays_text_and_notes_are_absent(page, page_path):
    assert page.title() == f"</title>{MARKUP}"
    still = page.locator("#scene-3")
    assert still.locator("h2").inner_text() == still.locator("label").inner_text() == MARKUP
    assert still.locator(".caption").evaluate("e => getComputedStyle(e).direction") == "rtl"
    assert still.locator(".controls").count() == 0
    assert page.locator("#scene-1 .goal").inner_text() == "Goal: cost < 0.2"
    assert page.locator("#scene-1 .caption img").evaluate("image => image.naturalWidth") > 0
    text = page_path.read_text(encoding="utf-8")
    assert "the speaker" not in text and "private-name" not in text
