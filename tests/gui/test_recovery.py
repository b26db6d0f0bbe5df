"""Recovery after the app's process is killed during a run or a save, and from corrupt files."""

import os
import subprocess
import sys

from gd_visualizer.documents.lesson_file import open_lesson, save_lesson
from gd_visualizer.documents.library import load_built_in_lesson
from gd_visualizer.documents.recovery_file import read_recovery_file

# Calls `on_startup(window)`, defined by `startup_code`, once the app's event loop starts.
HARNESS_TEMPLATE = """
import faulthandler, os, sys, time
from PySide6.QtCore import QTimer
from gd_visualizer import cli
from gd_visualizer.cli import launch as app
from gd_visualizer.documents import edits
{startup_code}
create_window = app.create_window
def create_hooked_window(*arguments):
    window = create_window(*arguments)
    QTimer.singleShot(0, lambda: on_startup(window))
    return window
app.create_window = create_hooked_window
faulthandler.dump_traceback_later(120, exit=True)  # fails the test instead of blocking it
sys.exit(cli.main(sys.argv[1:]))
"""
PRINT_SCENE_CODE = """
def on_startup(window):
    print(window.session.scene.data.to_matrix()[0].tolist(), window.session.scene.method.optimizer)
    window.close()
"""


def start_app(home_directory, startup_code, *arguments):
    return subprocess.Popen(
        [
            sys.executable,
            "-c",
            HARNESS_TEMPLATE.format(startup_code=startup_code),
            *map(str, arguments),
        ],
        env=os.environ
        | {"GD_VISUALIZER_HOME": str(home_directory), "QT_QPA_PLATFORM": "offscreen"},
        stdout=subprocess.PIPE,
        text=True,
    )


def kill_when_ready(process):
    with process:
        line = process.stdout.readline()
        process.kill()
    assert line == "ready\n"


def read_recovered_scene(home_directory):
    with start_app(home_directory, PRINT_SCENE_CODE) as process:
        output = process.stdout.read()
    assert process.returncode == 0
    return output.strip()


def test_killed_during_a_run(tmp_path):
    startup_code = """
def on_startup(window):
    scene = window.session.scene
    scene = edits.with_rows(scene, scene.data.to_matrix() + 41)
    window.session.update_scene(scene.with_method(optimizer="adam", epochs=5_000_000))
    def report_when_ready():
        path = window.recovery.path
        if path.exists() and b"adam" in path.read_bytes() and window.session.result.progress < 1:
            print("ready", flush=True)
    QTimer(window, interval=20, timeout=report_when_ready).start()
"""
    kill_when_ready(start_app(tmp_path, startup_code, "six-points"))
    assert read_recovered_scene(tmp_path) == "[42.0, 44.0] adam"


def test_killed_during_a_save(tmp_path):
    lesson = load_built_in_lesson("gradient-descent")
    save_lesson(lesson, tmp_path / "mine.gdv")
    slide_count = len(lesson.slides) + 1
    startup_code = f"""
def on_startup(window):
    window.menu_bar.callbacks["duplicate-scene"]()
    def block_fsync(descriptor):
        print("ready", flush=True)
        time.sleep(600)
    def save_after_autosave():
        path = window.recovery.path
        if path.exists() and b'"slide_count":"{slide_count}"' in path.read_bytes():
            os.fsync = block_fsync
            window.documents.save()
    QTimer(window, interval=20, timeout=save_after_autosave).start()
"""
    kill_when_ready(start_app(tmp_path, startup_code, tmp_path / "mine.gdv", "--lang", "en"))
    assert open_lesson(tmp_path / "mine.gdv") == lesson
    recovered = read_recovery_file(next(tmp_path.glob("recovery-*.gdv")))
    assert (len(recovered.workspace.lesson.slides), recovered.has_unsaved_work) == (
        slide_count,
        True,
    )


def test_corrupt_files_do_not_prevent_startup(tmp_path):
    content = b'{"format": "gd-vis\0\xff'
    (tmp_path / "recovery-1.gdv").write_bytes(content)
    (tmp_path / "settings.ini").write_text("[General]\ntheme=a,b\nzoom=huge\nlanguage=7\n")
    assert read_recovered_scene(tmp_path).endswith("None")
    assert (tmp_path / "recovery-1.gdv").read_bytes() == content
