import locale
import os
from pathlib import Path

import pytest
from hypothesis import settings

from gd_visualizer.common.i18n import set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def shared_data():
    """Return the directory of third-party data files with reference results (not in the repo)."""
    if not (directory := os.environ.get("GDV_TEST_DATA")):
        pytest.skip("GDV_TEST_DATA is not set")
    return Path(directory)


@pytest.fixture(autouse=True)
def use_english_locale(monkeypatch):
    monkeypatch.setattr(locale, "setlocale", lambda *arguments: "en_US.UTF-8")
    yield
    set_language("en")
