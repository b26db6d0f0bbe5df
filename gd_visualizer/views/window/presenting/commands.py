"""The commands that start a presentation, and those that exist only during one."""

from functools import partial

from gd_visualizer.common.i18n import _
from gd_visualizer.state.presenter_tools import Tool
from gd_visualizer.state.session import Session
from gd_visualizer.views.window.command_types import Command, Menu
from gd_visualizer.views.window.presenting.controller import PresentationController


def list_presenting_entries(
    session: Session, presentation: PresentationController
) -> list[Command | Menu]:
    navigator, tools = presentation.navigator, presentation.tools
    create_command = partial(Command, is_enabled=lambda: session.is_presenting)

    def create_tool_command(name: str, title: str, tool: Tool, key: str) -> Command:
        return create_command(
            name, title, partial(tools.toggle_tool, tool), (key,), lambda: tools.tool is tool
        )

    def blank_screen() -> None:
        navigator.cancel_requests()
        tools.set_blank(not tools.is_blank)

    return [
        Command("present", _("Present"), partial(presentation.start_presenting, True), ("F5",)),
        Command(
            "present-here",
            _("Present from this scene"),
            partial(presentation.start_presenting, False),
            ("Shift+F5",),
        ),
        Menu(
            "presenting",
            _("While presenting"),
            [
                # KeyFilter assigns the keys of these two, which have other uses while editing.
                create_command("advance", _("Next"), partial(navigator.request_move, 1)),
                create_command("retreat", _("Previous"), partial(navigator.request_move, -1)),
                None,
                create_command("blank", _("Blank the screen"), blank_screen, ("B", ".")),
                create_tool_command("pointer", _("Pointer"), Tool.POINTER, "S"),
                create_tool_command("pen", _("Pen"), Tool.PEN, "D"),
                create_command("erase", _("Erase the ink"), tools.clear_ink, ("Shift+D",)),
                None,
                Command(
                    "swap-screens",
                    _("Swap screens"),
                    presentation.swap_screens,
                    is_enabled=lambda: presentation.presenter_window is not None,
                ),
            ],
        ),
    ]
