from pathlib import Path

import pytest

from gd_visualizer.state.preferences import ZOOM_FACTORS, Preferences


@pytest.fixture
def preferences(qapp, tmp_path):
    return Preferences(tmp_path)


def test_defaults_without_a_file(preferences):
    assert preferences.get_value("theme") == ""
    assert preferences.get_value("theme", "light") == "light"
    assert (preferences.zoom, preferences.recent_paths) == (1, [])


@pytest.mark.parametrize("value", ["dark", "a, b", "강의\nC:\\data", "@Invalid()", " padded "])
def test_value_round_trips_through_the_file(qtbot, preferences, tmp_path, value):
    preferences.set_value("key", value)
    settings_path = tmp_path / "settings.ini"
    qtbot.waitUntil(settings_path.exists)
    # QSettings caches by path, so only a copy is parsed from disk.
    (copy_directory := tmp_path / "copy").mkdir()
    settings_path.copy_into(copy_directory)
    assert Preferences(copy_directory).get_value("key") == value


def test_unchanged_value_is_not_written(qapp, preferences, tmp_path):
    preferences.set_value("theme", "")
    qapp.processEvents()
    assert not (tmp_path / "settings.ini").exists()


def test_value_that_qt_parses_as_a_list_gives_the_default(qapp, tmp_path):
    (tmp_path / "settings.ini").write_text("[General]\ntheme=dark, light\n", encoding="utf-8")
    assert Preferences(tmp_path).get_value("theme", "contrast") == "contrast"


def test_every_zoom_round_trips(preferences):
    for zoom in ZOOM_FACTORS:
        preferences.set_value("zoom", str(zoom))
        assert preferences.zoom == zoom


@pytest.mark.parametrize("value", ["1.05", "-1", "nan", "large"])
def test_unsupported_zoom_gives_the_default(preferences, value):
    preferences.set_value("zoom", value)
    assert preferences.zoom == 1


@pytest.mark.parametrize("language", ["en", "ko"])
def test_stored_language_overrides_the_system_language(preferences, language):
    preferences.set_value("language", language)
    assert preferences.language == language


def test_unsupported_language_gives_the_default(preferences):
    default_language = preferences.language
    preferences.set_value("language", "kok-IN")  # Konkani, not Korean
    assert preferences.language == default_language


def test_recent_paths_are_the_newest_eight_without_duplicates(preferences, tmp_path):
    paths = [tmp_path / f"{index}.gdv" for index in range(10)]
    for path in (*paths, paths[5]):
        preferences.add_recent_path(path)
    assert preferences.recent_paths == [paths[index] for index in (5, 9, 8, 7, 6, 4, 3, 2)]


def test_recent_path_is_stored_as_absolute(preferences):
    preferences.add_recent_path(Path("lesson.gdv"))
    assert preferences.recent_paths == [Path.cwd() / "lesson.gdv"]
