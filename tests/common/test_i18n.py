import gettext
import os
import subprocess
import sys
from string import Formatter

import pytest
from tools.catalogs import find_untranslated_ids, read_catalog
from tools.provision import PACKAGING_DIRECTORY, ROOT

KOREAN_CATALOG_PATH = ROOT / "resources/locale/ko/LC_MESSAGES/messages.po"


@pytest.fixture(scope="module")
def korean_catalog():
    return read_catalog(KOREAN_CATALOG_PATH)


def get_messages(catalog):
    """Return the messages of `catalog` without the header, whose id is empty."""
    return [message for message in catalog if message.id]


def parse_placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_every_source_message_is_translated(korean_catalog, tmp_path):
    template_path = tmp_path / "messages.pot"
    subprocess.run(
        [sys.executable, "-m", "babel.messages.frontend", "-q", "extract", "-o", template_path],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(PACKAGING_DIRECTORY)},
        check=True,
    )
    expected_ids = {message.id for message in get_messages(read_catalog(template_path))}
    assert {message.id for message in get_messages(korean_catalog)} == expected_ids
    assert find_untranslated_ids(korean_catalog) == []


def test_translations_have_the_same_placeholders(korean_catalog):
    for message in get_messages(korean_catalog):
        source_text, translation = (
            text[-1] if message.pluralizable else text for text in (message.id, message.string)
        )
        assert parse_placeholders(translation) == parse_placeholders(source_text), source_text


def test_the_compiled_catalog_is_current(korean_catalog):
    with KOREAN_CATALOG_PATH.with_suffix(".mo").open("rb") as file:
        compiled_catalog = gettext.GNUTranslations(file)
    for message in get_messages(korean_catalog):
        if not message.pluralizable:
            assert compiled_catalog.gettext(message.id) == message.string
