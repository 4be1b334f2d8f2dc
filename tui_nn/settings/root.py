"""All the settings together. The defaults declared here are the textbook's; presets change them."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from tui_nn.settings.data import Data, Scaling, Split
from tui_nn.settings.learning import Decision, Ensemble, Mlp, Sfam, Stopping
from tui_nn.settings.member_kinds import MEMBER_KINDS, MemberKind
from tui_nn.settings.values import Section, Switch, Text, Whole, Words, setting

Cases = Annotated[int, Field(strict=True, gt=1), Words("a whole number above 1")]
Factor = Annotated[float, Field(strict=True, gt=0, le=100), Words("a number above 0, at most 100")]

EFFORTS = {"quick": 0.25, "standard": 1.0, "best": 15.0}
"""Each named effort, as a multiple of the work of "standard"."""
if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[*MEMBER_KINDS]


class Settings(Section):
    """Every setting of a run, checked and frozen."""

    model: KindName = setting("mlp", "A multilayer perceptron, or Simplified Fuzzy ARTMAP.")
    preset: Literal["auto", "plain", "neunet", "spss", "asnn"] = setting(
        "auto", "The settings to start from."
    )
    effort: Literal["quick", "standard", "best", "off"] | Factor = setting(
        "off",
        "How much work the search for recipes gets. A number is that many times standard's. "
        "off trains a fixed set of recipes.",
        only="mlp",
    )
    trees: Switch = setting(False, "Add LightGBM to the leaderboard as a baseline. It needs the extra trees.")
    seed: Whole = setting(0, "Fixes the split and the training.")
    max_cases: Cases = setting(
        1000, "Caps the rows of the hidden-size search and the number of by_cases batches.", only="mlp"
    )
    cluster: Text = setting("", "The address of a Dask scheduler to train on, such as tls://head:8786.")
    data: Data = Field(default_factory=Data)
    split: Split = Field(default_factory=Split)
    scaling: Scaling = Field(default_factory=Scaling)
    mlp: Mlp = Field(default_factory=Mlp)
    sfam: Sfam = Field(default_factory=Sfam)
    ensemble: Ensemble = Field(default_factory=Ensemble)
    stopping: Stopping = Field(default_factory=Stopping)
    decision: Decision = Field(default_factory=Decision)

    @property
    def member_kind(self) -> MemberKind:
        """The kind of member that `model` names."""
        return MEMBER_KINDS[self.model]

    @property
    def effort_factor(self) -> float:
        """The effort as a multiple of the work of "standard"."""
        return EFFORTS.get(self.effort, 1.0) if isinstance(self.effort, str) else self.effort

    @property
    def searches(self) -> bool:
        """Whether recipes are searched for, as against a fixed set of them."""
        return self.effort != "off"
