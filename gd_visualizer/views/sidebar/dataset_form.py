"""The dataset selector, which is visible above every group."""

from dataclasses import replace
from typing import Any

from gd_visualizer.common.i18n import _
from gd_visualizer.documents import edits, library
from gd_visualizer.model.models import LINE_FAMILY, LineModel, RegressionModel
from gd_visualizer.model.scene import DisplaySettings, Scene
from gd_visualizer.reports import phrases
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.choice import Options


class DatasetForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.add_row(
            self.create_choice(
                _("Data"),
                _("Choose an example"),
                self._list_sources,
                self._get_current_source,
                self._open_source,
            )
        )

    def _list_sources(self, scene: Scene) -> Options:
        """Return options whose values are example names, LINE_FAMILY or `kept_scenes` indices.

        The value None stands for the current data if it is not an example.
        """
        options: list[tuple[Any, str]] = [
            (name, example.data.translate_text(example.data.title))
            for name, example in library.load_examples().items()
            if example.tab == scene.tab
        ]
        if scene.tab == LineModel.tab:
            options.append((LINE_FAMILY, _("The first tab's line")))
        if self._get_current_source(scene) is None:
            options.insert(0, (None, _format_data_title(scene)))
        kept_scenes = enumerate(self.session.workspace.kept_scenes)
        return options + [
            (i, _format_data_title(candidate))
            for i, candidate in kept_scenes
            if candidate.tab == scene.tab
        ]

    def _get_current_source(self, scene: Scene) -> str | None:
        if isinstance(scene.model, LineModel):
            return LINE_FAMILY
        return next(
            (
                name
                for name, candidate in library.load_examples().items()
                if candidate.data == scene.data
            ),
            None,
        )

    def _open_source(self, scene: Scene, source: str | int | None) -> None:
        workspace = self.session.workspace
        if source == LINE_FAMILY:
            self.session.replace_scene(
                edits.to_line_likelihood(
                    workspace.get_tab_scene(RegressionModel.tab), DisplaySettings()
                )
            )
        elif source is not None:
            selected_scene = (
                workspace.kept_scenes[source]
                if isinstance(source, int)
                else library.load_examples()[source]
            )
            view = replace(selected_scene.view, theta_notation=scene.view.theta_notation)
            self.session.replace_scene(replace(selected_scene, view=view))


def _format_data_title(scene: Scene) -> str:
    title = scene.data.translate_text(scene.data.title)
    if not scene.data.is_edited:
        return title
    return _("{title} (edited, {rows})").format(
        title=title, rows=phrases.format_row_count(scene.data)
    )
