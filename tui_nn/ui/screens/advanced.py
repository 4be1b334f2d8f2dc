"""Every setting that applies to the chosen model."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual.widget import Widget

from tui_nn.settings import CATALOGUE
from tui_nn.ui.keys import TRAIN, Keys
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.settings_form import Form
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.state.resolved import resolved_values
from tui_nn.ui.widgets.facts import Facts

MAIN_SETTINGS = [
    *("effort", "model", "preset", "stopping.max_minutes", "split.test", "decision.costs", "seed"),
    *("ensemble.members", "mlp.hidden", "sfam.vigilance"),
]
GROUP_NAMES = {"": "General", "mlp": "Network", "sfam": "SFAM"}


class Advanced(GridPage):
    """The screen that lists and edits all settings, the few that matter most first."""

    BINDINGS: ClassVar[Keys] = [TRAIN]

    _resolved_for: OpenRun | None = None
    resolved: dict[str, str] | None = None

    def parts(self) -> Iterable[Widget]:
        groups = {key: "Main" for key in MAIN_SETTINGS if key in CATALOGUE}
        for setting in sorted(CATALOGUE.values(), key=lambda setting: not setting.section):
            groups.setdefault(setting.key, GROUP_NAMES.get(setting.section, setting.section.title()))
        about = Facts(title="", id="below")
        self.grid = self.form = Form(self.session, about, groups)
        yield from (self.form, about)

    def dependencies(self) -> tuple[object, ...]:
        return self.session.settings, self.session.preview, self.session.open_run, self.resolved

    def show(self) -> None:
        open_run = self.session.open_run
        if open_run and open_run is not self._resolved_for:
            self._resolved_for, self.resolved = open_run, None
            self.jobs.start(
                "Reading the run's settings",
                lambda job: resolved_values(open_run),
                partial(setattr, self, "resolved"),
                on_failure=lambda reason: None,  # The form is whole without them.
                quiet=True,
            )
        self.banner.show([self.session.problem] if self.session.problem else [], is_error=True)
        self.form.fill(self.resolved)
        note = f" · → what auto came to in run {open_run.run.number}" if open_run and self.resolved else ""
        self.form.set_titles("Settings", f"• your choice{note}")
