"""Settings as a grid whose rows can be edited. Every field follows from the setting's declaration."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any, ClassVar

from tui_nn.settings import CATALOGUE, Setting, resolve
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.setting_labels import label_of
from tui_nn.ui.state.messages import DialogRequested
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.dialogs import Choice, Dialog, Menu, Prompt
from tui_nn.ui.widgets.facts import Fact, Facts, aside
from tui_nn.ui.widgets.grid import Cell, Grid, field, group_field

ENTRY_HELP = {
    "decision.costs": "What it costs to miss this class, such as 20. A class with no cost has 1.",
    "scaling.ranges": "The column's least and greatest value, such as [0, 100].",
    "data.missing_codes": 'The codes that mean a blank in this column, such as [99, "900..999"].',
}


class Form(Grid):
    """A grid of the settings with these `keys`. The panel `about` explains the one under the cursor."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "edit", "Change the setting", "change"),
        key("r", "reset(False)", "Reset the setting to the preset's value", "reset"),
        key("R", "reset(True)", "Reset every setting listed here, but for the data group"),
    ]

    def __init__(self, session: Session, about: Facts, keys: list[str]) -> None:
        super().__init__(on_move=self._explain)
        self.session, self.about, self.keys = session, about, keys
        self.settings: list[Setting] = []

    def fill(self) -> None:
        """List the settings that apply to the chosen model, with their present values."""
        now = self.session.settings
        self.settings = [CATALOGUE[key] for key in self.keys if CATALOGUE[key].applies(now)]
        names, values, defaults = zip(*map(self._cells, self.settings), strict=True)
        fields = [
            group_field("group", [setting.section or "general" for setting in self.settings]),
            field("setting", names),
            field("  value", values, max_width=24),
            field("default", defaults),
        ]
        if self.screen.has_class("-wide"):
            helps = [(setting.help, "dim") for setting in self.settings]
            fields.append(field("", helps, max_fraction=1, highlighted=False))
        self.show(fields, len(names), frozen=4)

    def _cells(self, setting: Setting) -> tuple[Cell, Cell, Cell]:
        chosen, now = self.session.chosen, setting.show(setting.value(self.session.settings))
        if setting.key not in chosen:
            return setting.key, f"  {now}", (now, "dim")
        without = resolve({key: value for key, value in chosen.items() if key != setting.key})
        return setting.key, (f"• {now}", "bold"), (setting.show(setting.value(without)), "dim")

    def _explain(self) -> None:
        setting = self.settings[self.row]
        self.about.show([Fact(setting.help), aside(f"Takes {setting.accepts}.")])

    async def action_edit(self) -> None:
        await self.app.push_screen(editor(self.session, self.settings[self.row]))

    def action_reset(self, every: bool) -> None:
        others = {each.key for each in self.settings if each.section != "data"}
        self.session.reset(others if every else {self.settings[self.row].key})


def editor(session: Session, setting: Setting) -> Dialog:
    """The dialog that changes a setting: a menu of columns or classes, a menu of values, or a prompt."""
    value = setting.value(session.settings)

    def put(new: Any) -> None:
        session.choose(session.chosen | {setting.key: new})

    if setting.is_table and (entries := _entries(session, setting)):
        entries |= {name: "" for name in value if name not in entries}
        edit = partial(_edit_entry, session, setting)
        choices = [
            Choice(name, partial(edit, name, put), _shown(setting, value, name) or about)
            for name, about in entries.items()
        ]
        return Menu(setting.key, choices, about=setting.help)
    if words := _all_values(setting):
        choices = [Choice(word, partial(put, setting.parse(word))) for word in words]
        return Menu(setting.key, choices, setting.show(value))
    return Prompt(
        setting.key,
        lambda text: put(setting.parse(text)) if text else session.reset({setting.key}),
        value=setting.show(value),
        about=f"{setting.help} Takes {setting.accepts}.",
        check=lambda text: text and setting.parse(text),
    )


def editor_of_any(session: Session, keys: list[str]) -> Dialog:
    """The dialog that changes one setting or, for several, a menu that leads to each one's."""

    def edit(name: str) -> None:
        session.post(DialogRequested(editor(session, CATALOGUE[name])))

    if len(keys) == 1:
        return editor(session, CATALOGUE[keys[0]])
    choices = [Choice(label_of(name), partial(edit, name), CATALOGUE[name].help) for name in keys]
    return Menu("Which setting?", choices)


def _all_values(setting: Setting) -> Sequence[str]:
    """Every value that the setting takes, or none if they cannot be listed."""
    if setting.accepts == "true or false":
        return ["true", "false"]
    return [] if setting.free_forms else setting.choices


def _entries(session: Session, setting: Setting) -> dict[str, str]:
    """The columns or classes that a setting can have an entry for, each with a note on its data."""
    columns = session.preview.columns if session.preview else []
    if setting.key == "decision.costs":
        return {
            level: "" if count is None else f"({counted(count)})"
            for column in columns
            if column.role == "target"
            for level, count in zip_longest(column.levels, column.histogram[: len(column.levels)])
        }
    if setting.key == "scaling.ranges":
        return {column.name: f"(values are {column.summary})" for column in columns if column.span}
    return {column.name: codes_text(column.codes) for column in columns}


def codes_text(codes: dict[str, int]) -> str:
    """A column's missing-value codes, each with the number of rows that hold it."""
    return ", ".join(f"{code} in {counted(count)}" for code, count in codes.items())


def _shown(setting: Setting, table: dict[str, Any], name: str) -> str:
    return setting.show(table[name]) if name in table else ""


def _edit_entry(session: Session, setting: Setting, name: str, put: Callable[[Any], None]) -> None:
    table = setting.value(session.settings)
    others = {other: value for other, value in table.items() if other != name}

    def parse(text: str) -> Any:
        entry = setting.parse(f"{{entry = {text}}}")["entry"] if text.strip() else None
        return others if entry is None else others | {name: entry}

    prompt = Prompt(
        f"{setting.key}: {name}",
        lambda text: put(parse(text)),
        value=_shown(setting, table, name),
        about=f"{ENTRY_HELP.get(setting.key, setting.help)} An empty line removes it.",
        check=parse,
    )
    session.post(DialogRequested(prompt))
