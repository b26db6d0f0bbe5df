"""Commands that edit a lesson's slides. All are disabled in presentation mode."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gd_visualizer.common.i18n import _
from gd_visualizer.documents.lesson_file import MAX_SLIDES
from gd_visualizer.model.lesson import Slide
from gd_visualizer.state.session import Session
from gd_visualizer.views.window.command_types import Command, Menu


def build_scene_menu(
    session: Session, edit_title: Callable[[], object], show_dialog: Callable[[str], object]
) -> Menu:
    """Return the menu for the selected scene. `edit_title` focuses the title editor."""

    def count_slides() -> int:
        return len(session.workspace.lesson.slides)

    def is_editable() -> bool:
        return not session.is_presenting

    def can_move_or_delete() -> bool:
        return is_editable() and count_slides() > 1

    def duplicate_scene() -> None:
        if count_slides() >= MAX_SLIDES:
            session.show_error(_("A lesson can have at most 1,000 scenes."))
            return
        slide = replace(session.workspace.slide, scene=session.capture_scene())
        if not slide.title:
            title = _("Scene {number}").format(number=count_slides() + 1)
            slide = slide.with_text(title, slide.translate_text(slide.caption))
        session.update_workspace(session.workspace.insert_slide(slide))
        edit_title()

    def delete_scene() -> None:
        session.update_workspace(session.workspace.delete_slide())

    def move_scene(offset: int) -> None:
        session.update_workspace(session.workspace.move_slide(session.workspace.index + offset))

    def create_toggle(
        name: str, title: str, is_on: Callable[[Slide], bool], invert: Callable[[Slide], Slide]
    ) -> Command:
        return Command(
            name,
            title,
            lambda: session.update_workspace(
                session.workspace.edit_slide(invert(session.workspace.slide))
            ),
            is_checked=lambda: is_on(session.workspace.slide),
            is_enabled=is_editable,
        )

    def store_epoch() -> None:
        session.update_scene(session.capture_scene())

    create_edit_command, create_list_command = (
        partial(Command, is_enabled=predicate) for predicate in (is_editable, can_move_or_delete)
    )
    return Menu(
        "scene",
        _("This scene"),
        [
            create_edit_command(
                "duplicate-scene", _("Duplicate the scene"), duplicate_scene, ("Ctrl+D",)
            ),
            create_edit_command(
                "edit-title", _("Edit the title and caption"), edit_title, ("Ctrl+L",)
            ),
            create_edit_command(
                "edit-notes",
                _("Notes, goal and question…"),
                partial(show_dialog, "scene"),
                ("Ctrl+Shift+L",),
            ),
            create_list_command("delete-scene", _("Delete the scene"), delete_scene),
            None,
            create_list_command("move-up", _("Move up"), partial(move_scene, -1), ("Ctrl+Up",)),
            create_list_command(
                "move-down", _("Move down"), partial(move_scene, 1), ("Ctrl+Down",)
            ),
            None,
            create_edit_command("store-epoch", _("Open at the epoch shown now"), store_epoch),
            create_toggle(
                "autoplay",
                _("Play when the scene opens"),
                lambda slide: slide.autoplay,
                lambda slide: replace(slide, autoplay=not slide.autoplay),
            ),
            create_toggle(
                "skips-run",
                _("Move on without playing the run"),
                lambda slide: slide.skips_run,
                lambda slide: replace(slide, skips_run=not slide.skips_run),
            ),
            create_toggle(
                "caption-formulas",
                _("Typeset $…$ in the caption"),
                lambda slide: slide.has_formulas,
                lambda slide: replace(slide, has_formulas=not slide.has_formulas),
            ),
        ],
    )
