"""Settings as a grid whose rows can be edited. Every field follows from the setting's declaration."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any, ClassVar

from tui_nn.settings import CATALOGUE, Setting, resolve
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.choice_help import CHOICE_HELP
from tui_nn.ui.screens.base.page import WIDE
from tui_nn.ui.setting_labels import label_of
from tui_nn.ui.state.messages import DialogRequested
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.dialogs import Choice, Dialog, Menu, Prompt
from tui_nn.ui.widgets.facts import Fact, Facts, aside
from tui_nn.ui.widgets.grid import Cell, Grid, field, group_field
from tui_nn.ui.wording import plain_names

ENTRY_HELP = {
    "decision.costs": "What it costs to miss this class, such as 20. A class with no cost has 1.",
    "scaling.ranges": "The column's least and greatest value, such as [0, 100].",
    "data.missing_codes": 'The codes that mean a blank in this column, such as [99, "900..999"].',
}


class Form(Grid):
    """A grid of settings, whose keys `groups` maps to their headings. The panel `about` explains each."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "edit", "Change the setting", "change"),
        key("r", "reset(False)", "Reset the setting to the preset's value", "reset"),
        key("R", "reset(True)", "Reset every setting listed here, but for the data group"),
    ]

    def __init__(self, session: Session, about: Facts, groups: dict[str, str]) -> None:
        super().__init__(on_move=self._explain, title="Settings")
        self.session, self.about, self.groups = session, about, groups
        self.settings: list[Setting] = []

    def fill(self, resolved: dict[str, str] | None = None) -> None:
        """List the settings that apply to the chosen model. `resolved` says what "auto" came to."""
        now = self.session.settings
        self.settings = [CATALOGUE[key] for key in self.groups if CATALOGUE[key].applies(now)]
        groups = [self.groups[setting.key] for setting in self.settings]
        fields = [
            *([group_field("", groups)] if any(groups) else []),
            field("", [label_of(setting.key) for setting in self.settings]),
            field(
                "",
                [self._value(setting, resolved or {}) for setting in self.settings],
                max_width=34 if any(groups) else 18,
                max_fraction=0.25,
            ),
        ]
        frozen = len(fields)
        has_room = self.app.size.width >= WIDE
        fields.append(field("", [(setting.key, "dim") for setting in self.settings], hidden=not has_room))
        if has_room and any(groups):
            fields.append(
                field("", [(plain_names(each.help), "dim") for each in self.settings], max_fraction=1)
            )
        self.show(fields, len(self.settings), frozen=frozen)

    def _value(self, setting: Setting, resolved: dict[str, str]) -> Cell:
        value = setting.value(self.session.settings)
        text = "none" if value in ("", [], {}) else setting.show(value)
        if setting.key in self.session.chosen:
            return f"• {text}", "bold yellow"
        if value == "auto" and setting.key in resolved:
            return f"  auto → {resolved[setting.key]}", "cyan"
        return f"  {text}", "dim" if text == "none" else "cyan"

    def _explain(self) -> None:
        setting, chosen = self.settings[self.row], self.session.chosen
        takes = f"Takes {setting.accepts}."
        if setting.key in chosen and setting.key != "data.path":
            without = resolve({key: value for key, value in chosen.items() if key != setting.key})
            takes = f"r resets it to {setting.show(setting.value(without)) or 'nothing'}. {takes}"
        self.about.set_titles(label_of(setting.key), setting.key)
        self.about.show([Fact(plain_names(setting.help)), aside(takes)])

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
        return Menu(label_of(setting.key), choices, about=plain_names(setting.help))
    if words := _all_values(setting):
        helps = CHOICE_HELP.get(setting.key, {})
        choices = [
            Choice(word, partial(put, setting.parse(word)), helps.get(word, ""))
            for word in words
            if _would_train(session, setting.key, word)
        ]
        about = "" if helps else plain_names(setting.help)
        return Menu(label_of(setting.key), choices, setting.show(value), about=about)
    return Prompt(
        label_of(setting.key),
        lambda text: put(setting.parse(text)) if text else session.reset({setting.key}),
        value=setting.show(value),
        about=f"{plain_names(setting.help)} Takes {setting.accepts}.",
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


def _would_train(session: Session, key: str, word: str) -> bool:
    """False for SFAM when a target has fractions, which cannot be classes."""
    if (key, word) != ("model", "sfam") or not (session.preview and session.preview.dataset):
        return True
    dataset = session.preview.dataset
    numbers = [dataset.values[name].dropna() for name, kind in dataset.targets.items() if kind == "number"]
    return all((values % 1 == 0).all() for values in numbers)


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
        f"{label_of(setting.key)}: {name}",
        lambda text: put(parse(text)),
        value=_shown(setting, table, name),
        about=f"{ENTRY_HELP.get(setting.key, setting.help)} An empty line removes it.",
        check=parse,
    )
    session.post(DialogRequested(prompt))
