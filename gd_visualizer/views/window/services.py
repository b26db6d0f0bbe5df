"""The dependencies that the main window passes to its commands and dialogs."""

from dataclasses import dataclass

from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.export.exporter import Exporter
from gd_visualizer.views.theme.appearance import Appearance
from gd_visualizer.views.window.data_importer import DataImporter
from gd_visualizer.views.window.document_controller import DocumentController
from gd_visualizer.views.window.file_dialogs import FileDialogs
from gd_visualizer.views.window.presenting.controller import PresentationController


@dataclass(frozen=True)
class Services:
    session: Session
    task_manager: TaskManager
    appearance: Appearance
    file_dialogs: FileDialogs
    documents: DocumentController
    importer: DataImporter
    exporter: Exporter
    presentation: PresentationController
