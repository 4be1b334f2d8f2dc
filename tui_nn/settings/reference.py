"""Write the manual's reference page from the declarations: python -m tui_nn.settings.reference FILE"""

import sys
from itertools import groupby
from pathlib import Path

from tui_nn.settings.catalogue import CATALOGUE, Setting
from tui_nn.settings.choices import resolve

INTRODUCTION = """\
# Settings

Later wins: the preset, then `project.toml`, then `--set KEY=VALUE` and the other flags. In the app, the
Advanced screen edits them; in Python, pass `settings={"ensemble.members": 16}`.

A `--set` value is read as TOML, and a bare word as text. One value stands for a list of one, and
`decision.costs.fraud=20` sets one entry of a table. `"off"` disables a rule.

The default is that of preset `auto`; other presets are named where they differ. A preset may also have
values of its own for an optimizer: see the pages on [SPSS](spss.md) and [NeuNet Pro](neunet.md).
"""


def reference() -> str:
    """The page as Markdown."""
    lines = [INTRODUCTION]
    for section, settings in groupby(CATALOGUE.values(), lambda setting: setting.section):
        lines += [f"## {section or 'General'}\n", "| Key | Default | Takes | Meaning |", "|---|---|---|---|"]
        lines += [*map(_line, settings), ""]
    return "\n".join(lines)


def _line(setting: Setting) -> str:
    def value(preset: str) -> str:
        shown = setting.show(setting.value(resolve({"preset": preset, "model": setting.only or "mlp"})))
        return f"`{shown}`" if shown else "none"

    default, *others = CATALOGUE["preset"].choices
    differing = [name for name in others if value(name) != value(default) and setting.key != "preset"]
    alike = groupby(sorted(differing, key=value), value)
    values = "<br>".join([value(default), *(f"{', '.join(names)}: {shown}" for shown, names in alike)])
    only = f" {setting.only.upper()} only." if setting.only and setting.only != setting.section else ""
    return f"| `{setting.key}` | {values} | {setting.accepts} | {setting.help}{only} |"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8")
