"""Selectors of a theme's colors, for widgets that must follow a change of theme."""

from collections.abc import Callable

from gd_visualizer.views.theme.metrics import Theme

type ColorRole = Callable[[Theme], str]

TEXT_COLOR: ColorRole = lambda theme: theme.text_color
MUTED_COLOR: ColorRole = lambda theme: theme.muted_color
PAGE_COLOR: ColorRole = lambda theme: theme.page_color
CARD_COLOR: ColorRole = lambda theme: theme.card_color
MODEL_COLOR: ColorRole = lambda theme: theme.model_color
OPTIMUM_COLOR: ColorRole = lambda theme: theme.optimum_color
