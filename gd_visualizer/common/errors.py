"""Exceptions whose messages are shown to the user."""


class InputError(Exception):
    """Input that cannot be used. The message is one translated sentence that names the cause."""


class SettingError(InputError):
    """A setting that violates a constraint.

    `template` has a {name} field, which is `label` in the window and `option` on the command line.
    """

    def __init__(self, label: str, option: str, template: str, values: dict[str, str]) -> None:
        super().__init__(template.format(name=label, **values))
        self.command_message = template.format(name=option, **values)
