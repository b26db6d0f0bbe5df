"""The error that the tokenizer and the parser raise."""

from gd_visualizer.common.errors import InputError


class ExpressionError(InputError):
    """An expression that cannot be used. `position` is a 0-based index into its text.

    `template` is translated. Its {position} field is 1-based, and `fields` fill the others.
    """

    def __init__(self, template: str, position: int, **fields: object) -> None:
        super().__init__(template.format(position=position + 1, **fields))
        self.position = position
