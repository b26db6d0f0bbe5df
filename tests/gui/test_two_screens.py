import json
import os
import subprocess
import sys
from pathlib import Path

_SCREENS = [
    {"name": "HDMI-1", "x": 1366, "y": 0, "width": 1024, "height": 768},
    {"name": "eDP-1", "x": 0, "y": 0, "width": 1366, "height": 768},
]


def test_presenting_on_two_screens(tmp_path):
    """Run two_screen_cases.py in its own process, since Qt reads the screens once, at startup."""
    (tmp_path / "screens.json").write_text(json.dumps({"screens": _SCREENS}))
    cases_path = Path(__file__).with_name("two_screen_cases.py")
    process = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", cases_path],
        cwd=tmp_path,  # a colon in an absolute path would end the platform option
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stdout + process.stderr
