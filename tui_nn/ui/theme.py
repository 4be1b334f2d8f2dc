"""The themes. Widgets name their styles with a few words, and the theme says what each word looks like.

| Words | Use |
|---|---|
| blue, cyan, green, yellow, red, magenta | Lines and marks. Keys are cyan, and the target is magenta |
| dim, faint | Text that matters less; rules and empty tracks |
| heat0 to heat4 | A quantity, from low to high |
| hit0 to hit3, miss0 to miss3 | The backgrounds of a confusion matrix |
| cursor, beside-cursor, row | The cursor; its bars and margins; the row of a cursor that is one cell |
| badge | The chosen tab |
| tint-COLOUR | A pale background, for a band in a plot |

Any other word, such as bold, is Rich's own.
"""

import os
from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

HUES = ["blue", "cyan", "green", "yellow", "red", "magenta"]
SHADE_STRENGTHS = [0.2, 0.36, 0.52, 0.7]  # How much of the hue is in each background of a matrix.
TINT_STRENGTH = 0.17
TERMINAL = "terminal"

# The greys are nearly neutral, so that a terminal of 256 colours finds close ones.
DARK = {
    "background": "#17181c",
    "foreground": "#dcdfe6",
    "panel": "#26282e",
    "dim": "#8d929e",
    "faint": "#464a54",
    "selection": "#2f4f86",
    "blue": "#61a0ff",
    "cyan": "#56d4dd",
    "green": "#7fd88f",
    "yellow": "#f0c555",
    "red": "#ff7a85",
    "magenta": "#d49cff",
    "heat0": "#9d8cf0",
    "heat1": "#c98bf0",
    "heat2": "#f58ad0",
    "heat3": "#ffa69e",
    "heat4": "#ffe2c2",
}
LIGHT = {
    "background": "#fbfbfa",
    "foreground": "#24272e",
    "panel": "#e9eaec",
    "dim": "#666b76",
    "faint": "#b9bcc4",
    "selection": "#bcd6ff",
    "blue": "#1c62d6",
    "cyan": "#067a8a",
    "green": "#1d8038",
    "yellow": "#a86c00",
    "red": "#cc2936",
    "magenta": "#8a3ccc",
    "heat0": "#8570e0",
    "heat1": "#9c42cc",
    "heat2": "#b81f8e",
    "heat3": "#a8123f",
    "heat4": "#5c0a1c",
}
HEAT_IN_16_COLOURS = ["default", "default", "magenta", "magenta", "red"]


def _painted(name: str, colours: dict[str, str], *, dark: bool) -> tuple[Theme, dict[str, str]]:
    """A theme that paints its own background, and the Rich style of each of its words."""
    background = Color.parse(colours["background"])

    def shade(hue: str, strength: float) -> str:
        return background.blend(Color.parse(colours[hue]), strength).hex

    inks = {word: colours[word] for word in colours if word not in ("background", "foreground", "panel")}
    styles = inks | {
        "cursor": f"bold on {colours['selection']}",
        "beside-cursor": f"on {colours['selection']}",
        "row": f"on {colours['panel']}",
        "badge": f"bold {colours['background']} on {colours['blue']}",
    }
    styles |= {f"tint-{hue}": f"on {shade(hue, TINT_STRENGTH)}" for hue in [*HUES, "dim"]}
    for level, strength in enumerate(SHADE_STRENGTHS):
        # The strongest shade is nearer to the text's colour than to the background's.
        ink = colours["background" if dark and strength == SHADE_STRENGTHS[-1] else "foreground"]
        styles[f"hit{level}"] = f"bold {ink} on {shade('green', strength)}"
        styles[f"miss{level}"] = f"bold {ink} on {shade('red', strength)}"
    theme = Theme(
        name=name,
        dark=dark,
        primary=colours["blue"],
        secondary=colours["magenta"],
        accent=colours["cyan"],
        warning=colours["yellow"],
        error=colours["red"],
        success=colours["green"],
        foreground=colours["foreground"],
        background=colours["background"],
        surface=colours["background"],
        panel=colours["panel"],
        variables=inks,
    )
    return theme, styles


def _terminal() -> tuple[Theme, dict[str, str]]:
    """The theme of the terminal's own background and 16 colours, and the Rich style of each word."""
    heat = {f"heat{level}": colour for level, colour in enumerate(HEAT_IN_16_COLOURS)}
    styles = heat | {"faint": "dim", "cursor": "default not dim reverse", "row": "bold"}
    styles |= {"beside-cursor": "", "badge": "bold reverse blue"}
    styles |= {f"tint-{hue}": "" for hue in [*HUES, "dim"]}
    for level, weight in enumerate(["", "", "bold", "bold"]):
        styles[f"hit{level}"] = f"{weight} green"
        styles[f"miss{level}"] = f"{weight} red"
    inks = (
        {hue: hue for hue in HUES}
        | heat
        | {"dim": "default", "faint": "bright_black", "selection": "default"}
    )
    theme = Theme(
        name=TERMINAL,
        ansi=True,
        primary="ansi_blue",
        secondary="ansi_magenta",
        accent="ansi_cyan",
        warning="ansi_yellow",
        error="ansi_red",
        success="ansi_green",
        foreground="ansi_default",
        background="ansi_default",
        surface="ansi_default",
        panel="ansi_default",
        boost="ansi_default",
        variables=BUILTIN_THEMES["ansi-dark"].variables | {word: f"ansi_{ink}" for word, ink in inks.items()},
    )
    return theme, styles


_BUILT = [_painted("dark", DARK, dark=True), _painted("light", LIGHT, dark=False), _terminal()]
THEMES = {theme.name: theme for theme, _ in _BUILT}
_STYLES = {theme.name: styles for theme, styles in _BUILT}


def default_theme(colour_system: str | None) -> str:
    """The name of the theme that suits a terminal with one of Rich's colour systems."""
    if colour_system not in ("256", "truecolor"):
        return TERMINAL
    # Some terminals give the numbers of their text's and their background's colours in COLORFGBG.
    is_light = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
    return "light" if is_light else "dark"


@cache
def rich_style(words: str, theme: str) -> Style:
    """What these style words look like in a theme. Later words win."""
    styles = _STYLES.get(theme, _STYLES[TERMINAL])
    return Style.parse(" ".join(styles.get(word, word) for word in words.split()).strip())


def border_style(words: str) -> str:
    """Style words as Textual's markup has them, for the titles on a border."""
    return " ".join(f"${word}" if word in DARK else word for word in words.split())
