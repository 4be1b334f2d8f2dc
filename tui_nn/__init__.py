"""A neural-network workbench for tables that lives in a terminal.

model = tui_nn.train(frame, target="rings")
model.predict(new_rows)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tui_nn.interface import (
        InputError,
        Model,
        compare,
        decide,
        drift,
        expected_seconds,
        explain,
        export,
        forecast,
        load,
        remember,
        report,
        threshold,
        train,
        validate,
    )

__all__ = [
    "InputError",
    "Model",
    "compare",
    "decide",
    "drift",
    "expected_seconds",
    "explain",
    "export",
    "forecast",
    "load",
    "remember",
    "report",
    "threshold",
    "train",
    "validate",
]


def __getattr__(name: str) -> Any:
    """The interface loads pandas, so it waits until it is used."""
    if name not in __all__:
        raise AttributeError(f"module 'tui_nn' has no attribute {name!r}")
    return getattr(import_module("tui_nn.interface"), name)


def __dir__() -> list[str]:
    return __all__
