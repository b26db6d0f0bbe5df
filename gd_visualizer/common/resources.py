"""The directory of the bundled resource files."""

from importlib import import_module
from pathlib import Path

RESOURCES = Path(str(import_module("gd_visualizer_resources").__file__)).parent
