"""A toy kind of input, as a contributor would add one: colours such as #ff8800."""

from dataclasses import dataclass

import numpy as np

from tui_nn.records import stored
from tui_nn.table import Input


@stored("ColourInput")
@dataclass(frozen=True)
class ColourInput(Input):
    kind = "colour"
    noun = "a colour"

    @classmethod
    def recognise(cls, column):
        return "hex colours" if all(str(cell).startswith("#") for cell in column.head.to_pylist()) else ""

    @classmethod
    def parse(cls, notation, cells):
        values = [int(cell[1:], 16) if cell else np.nan for cell in cells.to_pylist()]
        return np.array(values, float), np.zeros(len(cells), bool)

    @classmethod
    def fit(cls, name, values, scaling, supervision):
        return cls(name)

    @property
    def feature_names(self):
        return [f"{self.name} ({channel})" for channel in ("red", "green", "blue")]

    def encode(self, values, out):
        colours = np.asarray(values[self.name])
        out[:] = np.nan_to_num(colours[:, None] // [65536, 256, 1] % 256 / 255)
        return np.isnan(colours)

    def describe(self):
        return "colours"
