"""Dialog factories, keyed by dialog name."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QDialog

from gd_visualizer.views.window.command_types import Command
from gd_visualizer.views.window.dialogs.base import DialogHost
from gd_visualizer.views.window.dialogs.columns import ColumnsDialog
from gd_visualizer.views.window.dialogs.export import ExportDialog
from gd_visualizer.views.window.dialogs.generator import GeneratorDialog
from gd_visualizer.views.window.dialogs.help import AboutDialog, KeysDialog
from gd_visualizer.views.window.dialogs.scene import SceneDialog
from gd_visualizer.views.window.dialogs.table import TableDialog
from gd_visualizer.views.window.dialogs.training_log import TrainingLogDialog
from gd_visualizer.views.window.services import Services

DIALOGS: dict[str, Callable[[DialogHost, Services, Mapping[str, Command]], QDialog]] = {
    "columns": lambda host, services, commands: ColumnsDialog(
        host, services.importer, services.task_manager
    ),
    "table": lambda host, services, commands: TableDialog(host),
    "generator": lambda host, services, commands: GeneratorDialog(host),
    "export": lambda host, services, commands: ExportDialog(
        host, services.exporter, services.file_dialogs
    ),
    "export-lesson": lambda host, services, commands: ExportDialog(
        host, services.exporter, services.file_dialogs, opens_on_lesson=True
    ),
    "scene": lambda host, services, commands: SceneDialog(host),
    "training-log": lambda host, services, commands: TrainingLogDialog(
        host, services.importer, services.file_dialogs
    ),
    "keys": lambda host, services, commands: KeysDialog(host, commands),
    "about": lambda host, services, commands: AboutDialog(host),
}
