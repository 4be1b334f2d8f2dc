"""A panel of labelled figures and short paragraphs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rich.cells import cell_len
from rich.text import Text

from tui_nn.ui.widgets.lines import LINE_BREAKS, Line, Lines, Piece, spread
from tui_nn.ui.wording import plain_names


@dataclass(frozen=True)
class Fact:
    """One entry of a panel: a label with its `value`, or a paragraph if it has no value.

    An entry with `pieces` is those, as one line with its `value` at the right edge.
    """

    text: str = ""
    value: str | None = None
    style: str = ""
    pieces: Sequence[Piece] = ()


GAP = Fact()


def heading(text: str, value: str | None = None) -> Fact:
    """A bold entry."""
    return Fact(text, value, "bold")


def section(text: str) -> Fact:
    """The heading of a part of a panel."""
    return Fact(text, style="bold blue")


def aside(text: str, value: str | None = None) -> Fact:
    """A faint entry, for what matters less."""
    return Fact(text, value, "dim")


def warning(text: str) -> Fact:
    """A paragraph that warns."""
    return Fact(f"! {plain_names(text)}", style="yellow")


def problem(text: str) -> Fact:
    """A paragraph that says what went wrong."""
    return Fact(f"! {plain_names(text)}", style="red")


def key_hint(key: str, words: str) -> Fact:
    """A line that names a key and what it does."""
    return Fact(pieces=[(key, "bold cyan"), (f" {words}", "")])


def text_facts(lines: list[str]) -> list[Fact]:
    """Turn the lines of a text report into facts. Lines that are not indented are its headings."""
    facts = []
    for line in map(plain_names, lines):
        if not line.startswith("  "):
            facts.append(section(line))
        else:
            facts.append(Fact(line[2:], style="yellow" if line.startswith("  Warning") else ""))
    return facts


class Facts(Lines):
    """A panel of facts, wrapped to its width. If they do not all fit, the last line shows `more`."""

    def __init__(
        self, facts: Iterable[Fact] = (), *, more: str = "…", title: str | None = None, id: str | None = None
    ) -> None:
        super().__init__(title=title, id=id)
        self.facts, self.more, self.top = list(facts), more, 0
        self.tab = 0  # The column where values start; with 0 they end at the right edge.

    def show(self, facts: Iterable[Fact]) -> None:
        """Replace the facts."""
        self.facts = list(facts)
        self.redraw()

    def lines(self, width: int, max_lines: int) -> list[Line]:
        """The first lines of the facts, wrapped to that width."""
        return list(islice((line for fact in self.facts for line in self._wrapped(fact, width)), max_lines))

    def draw(self, width: int, height: int) -> list[Line]:
        # One extra line tells whether there is more.
        lines = self.lines(width, max(self.top, 0) + height + 1)
        self.top = max(min(self.top, len(lines) - height), 0)
        lines = lines[self.top :]
        if len(lines) <= height or height == 1:
            return lines
        if self.more == "…":  # It needs no line of its own.
            return [*lines[: height - 1], spread(lines[height - 1], [("…", "cyan")], width)]
        return [*lines[: height - 1], [(self.more, "cyan")]]

    def _wrapped(self, fact: Fact, width: int) -> Iterator[Line]:
        if fact.pieces:
            yield spread(list(fact.pieces), [(fact.value, fact.style)] if fact.value else [], width)
            return
        text = fact.text.translate(LINE_BREAKS)
        if fact.value is not None:
            value = fact.value.translate(LINE_BREAKS)
            if cell_len(text) + 1 + cell_len(value) > width:
                value = value.partition(" ± ")[0]  # The figure alone is better than a second line.
            if max(cell_len(text) + 1, self.tab) + cell_len(value) <= width:
                end = max(cell_len(text) + 1, self.tab) + cell_len(value) if self.tab else width
                figure, sign, margin = value.partition(" ± ")
                right = [(figure, fact.style or "bold"), (sign + margin, "dim")]
                yield spread([(text, fact.style)], right, end)
                return
            text = f"{text}: {value}"
        for line in Text(text).wrap(self.app.console, width):
            yield [(line.plain, fact.style)]
