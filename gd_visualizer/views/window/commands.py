"""Command definitions, from which the menu bar and the shortcut list are built."""

from dataclasses import replace
from functools import partial

from gd_visualizer.common.i18n import _
from gd_visualizer.data.generators import create_empty_dataset
from gd_visualizer.documents import edits, library
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.function_problem import is_function_scene
from gd_visualizer.state.navigation import Navigator
from gd_visualizer.state.playback import SPEEDS
from gd_visualizer.state.session import Session
from gd_visualizer.views.window.command_types import Command, Menu
from gd_visualizer.views.window.scene_commands import build_scene_menu
from gd_visualizer.views.window.services import Services
from gd_visualizer.views.window.view_commands import build_view_menu, create_display_toggle
from gd_visualizer.views.window.window_actions import WindowActions


def build_menus(services: Services, actions: WindowActions) -> list[Menu]:
    return [
        _build_file_menu(services, actions),
        _build_edit_menu(services, actions),
        build_view_menu(services, actions),
        _build_run_menu(services.session, services.presentation.navigator),
        _build_lessons_menu(services, actions),
        _build_help_menu(actions),
    ]


def _build_file_menu(services: Services, actions: WindowActions) -> Menu:
    documents, importer, show_dialog = services.documents, services.importer, actions.show_dialog
    choose_path = services.file_dialogs.choose_input_path
    return Menu(
        "file",
        _("&File"),
        [
            Command("open", _("Open…"), partial(choose_path, importer.open_file), ("Ctrl+O",)),
            Menu("recent", _("Open recent"), []),
            Command(
                "import",
                _("Open data in this scene…"),
                partial(choose_path, partial(importer.open_file, is_new_document=False)),
            ),
            Command(
                "columns",
                _("Columns…"),
                partial(show_dialog, "columns"),
                is_enabled=lambda: importer.can_choose_columns(services.session.scene),
            ),
            Command("check-log", _("Check a training log…"), partial(show_dialog, "training-log")),
            None,
            Command(
                "empty",
                _("New empty sheet"),
                lambda: documents.open_scene(Scene(create_empty_dataset())),
                ("Ctrl+N",),
            ),
            Command(
                "generate", _("Generate data…"), partial(show_dialog, "generator"), ("Ctrl+G",)
            ),
            None,
            Command("save", _("Save"), documents.save, ("Ctrl+S",)),
            Command("save-as", _("Save as…"), documents.save_document_as, ("Ctrl+Shift+S",)),
            Command("export", _("Export…"), partial(show_dialog, "export"), ("Ctrl+E",)),
            Command(
                "export-lesson",
                _("Export the lesson…"),
                partial(show_dialog, "export-lesson"),
                is_enabled=lambda: not services.session.workspace.lesson.is_single_view,
            ),
            None,
            Command("close", _("Close"), documents.close_document, ("Ctrl+W",)),
            Command("quit", _("Quit"), actions.close_window, ("Ctrl+Q",)),
        ],
    )


def _build_edit_menu(services: Services, actions: WindowActions) -> Menu:
    session = services.session

    def delete_hovered_point() -> None:
        for plot in actions.get_panel_grid().plots:
            plot.remove_hovered_point()

    return Menu(
        "edit",
        _("&Edit"),
        [
            Command(
                "undo",
                _("Undo"),
                session.undo,
                ("Ctrl+Z",),
                is_enabled=lambda: session.history.can_undo,
            ),
            Command(
                "redo",
                _("Redo"),
                session.redo,
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                is_enabled=lambda: session.history.can_redo,
            ),
            None,
            Command("copy", _("Copy picture"), services.exporter.copy_image, ("Ctrl+C",)),
            Command("paste", _("Paste data"), services.importer.paste_clipboard, ("Ctrl+V",)),
            Command(
                "table",
                _("Edit the table…"),
                partial(actions.show_dialog, "table"),
                ("Ctrl+T",),
                is_enabled=lambda: not is_function_scene(session.scene),
            ),
            Command(
                "remove",
                _("Delete the point under the mouse"),
                delete_hovered_point,
                ("Del", "Backspace"),
            ),
            None,
            Command(
                "forget",
                _("Discard the kept data sets"),
                lambda: session.update_workspace(replace(session.workspace, kept_scenes=())),
                is_enabled=lambda: bool(session.workspace.kept_scenes),
            ),
        ],
    )


def _build_run_menu(session: Session, navigator: Navigator) -> Menu:
    playback = session.playback

    def change_speed(index_offset: int) -> None:
        playback.set_speed(
            SPEEDS[min(max(SPEEDS.index(playback.speed) + index_offset, 0), len(SPEEDS) - 1)]
        )

    return Menu(
        "run",
        _("&Run"),
        [
            Command("play", _("Play or pause"), playback.toggle_playing, ("Space",)),
            Command("step", _("Step"), partial(playback.advance_steps, 1), ("Shift+Right",)),
            Command("back", _("Step back"), partial(playback.advance_steps, -1), ("Shift+Left",)),
            Command(
                "next-line",
                _("Next line of a derivation, or step"),
                partial(navigator.step_line_or_run, 1),
                ("Right",),
            ),
            Command(
                "previous-line",
                _("Previous line of a derivation, or step back"),
                partial(navigator.step_line_or_run, -1),
                ("Left",),
            ),
            Command("rewind", _("Rewind"), partial(playback.pause_at_fraction, 0), ("Home",)),
            Command("end", _("Jump to the end"), partial(playback.pause_at_fraction, 1), ("End",)),
            None,
            Command("faster", _("Faster"), partial(change_speed, 1), ("]",)),
            Command("slower", _("Slower"), partial(change_speed, -1), ("[",)),
            create_display_toggle(
                session,
                "even_pace",
                _("Give every epoch equal time"),
                lambda view: view.uniform_timing,
                lambda view, is_on: replace(view, uniform_timing=is_on),
            ),
            None,
            Command(
                "pin",
                _("Pin this run to compare"),
                lambda: session.update_scene(edits.pin_run(session.scene)),
                ("P",),
            ),
            Command(
                "race",
                _("Race every optimizer"),
                lambda: session.update_scene(
                    edits.with_race(session.scene, not session.scene.is_race)
                ),
                ("O",),
                lambda: session.scene.is_race,
            ),
            Command(
                "unpin",
                _("Remove all pinned runs"),
                lambda: session.update_scene(replace(session.scene, pins=())),
                ("Shift+P",),
                is_enabled=lambda: bool(session.scene.pins),
            ),
        ],
    )


def _build_lessons_menu(services: Services, actions: WindowActions) -> Menu:
    session, documents = services.session, services.documents

    def can_change_slide() -> bool:
        return len(session.workspace.lesson.slides) > 1 or session.workspace.is_off_slide

    return Menu(
        "lessons",
        _("&Lessons"),
        [
            *(
                Command(name, _(title), partial(documents.open_built_in, name))
                for name, title in library.LESSONS.items()
            ),
            None,
            Command(
                "next-scene",
                _("Next scene"),
                partial(session.advance_slide, 1),
                ("PgDown",),
                is_enabled=can_change_slide,
            ),
            Command(
                "previous-scene",
                _("Previous scene"),
                partial(session.advance_slide, -1),
                ("PgUp",),
                is_enabled=can_change_slide,
            ),
            None,
            Command("new-lesson", _("New lesson"), documents.create_lesson),
            build_scene_menu(session, actions.edit_title, actions.show_dialog),
        ],
    )


def _build_help_menu(actions: WindowActions) -> Menu:
    return Menu(
        "help",
        _("&Help"),
        [
            Command("keys", _("Keys and mouse"), partial(actions.show_dialog, "keys"), ("F1",)),
            Command("about", _("About GD Visualizer"), partial(actions.show_dialog, "about")),
        ],
    )
