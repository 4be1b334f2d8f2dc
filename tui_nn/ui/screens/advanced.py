"""Every setting that applies to the chosen model."""

from collections.abc import Iterable
from typing import ClassVar

from textual.widget import Widget

from tui_nn.settings import CATALOGUE
from tui_nn.ui.keys import TRAIN, Keys
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.settings_form import Form
from tui_nn.ui.widgets.facts import Facts


class Advanced(GridPage):
    """The screen that lists and edits all settings."""

    BINDINGS: ClassVar[Keys] = [TRAIN]

    def parts(self) -> Iterable[Widget]:
        about = Facts(title="", id="below")
        self.grid = self.form = Form(self.session, about, list(CATALOGUE))
        yield from (self.form, about)

    def dependencies(self) -> tuple[object, ...]:
        return (self.session.settings,)

    def show(self) -> None:
        self.form.fill()
