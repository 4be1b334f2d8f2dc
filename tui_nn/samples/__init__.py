"""The sample tables and their ready projects."""

from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Sample:
    """A table that comes with the package, and its project."""

    name: str
    description: str

    @property
    def data(self) -> Path:
        """The table."""
        return (_HERE / "data" / f"{self.name}.csv").resolve()

    @property
    def project(self) -> Path:
        """The project's folder."""
        return (_HERE / "projects" / self.name).resolve()


SAMPLES = {
    sample.name: sample
    for sample in (
        Sample("abalone", "A shellfish's age from its size: a number"),
        Sample("penguins", "Three species, with categories and blanks"),
        Sample("breast_cancer", "Benign or malignant, from 30 measurements"),
        Sample("sunspots", "Yearly counts since 1700: a forecast"),
        Sample("two_spirals", "Two classes that no straight line can part"),
        Sample("circle_in_square", "Inside or outside a circle, with SFAM"),
    )
}
