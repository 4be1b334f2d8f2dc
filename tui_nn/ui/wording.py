"""Messages in the app's own words.

The layers below write for the command line and for Python, so they name flags and the keys of settings. In
the app a setting goes by its plain name, and the message ends with the key that changes it.
"""

import re

from tui_nn.ui.setting_labels import label_of

# Text in single quotes is the user's own, such as a column's name. It is matched only to be passed over.
SETTING = re.compile(
    r"(?<!\w)'[^']*'(?!\w)"
    r"|(?<![\w/.-])(?P<key>(?:data|split|scaling|mlp|sfam|ensemble|stopping|decision)\.[a-z_]+)(?![\w/])"
)
FLAG_IN_BRACKETS = re.compile(r" \(--[a-z-]+\)")
# These settings are changed on the list of columns, and not in a form.
CONFIGURE_KEYS = {
    "data.targets": "p makes a column the target",
    "data.keep": "x uses or ignores a column",
    "data.ignore": "x uses or ignores a column",
    "data.order": "Enter makes a column the time",
    **dict.fromkeys(["data.categories", "data.numbers", "data.dates"], "c changes a column's kind"),
}
# Advice that the app words in its own way.
PHRASES = {
    'Use model "mlp", or list the target in data.categories to treat its values as classes.': (
        "On Configure (1), m chooses another model, and c reads the target as a category."
    ),
    "list it in data.ignore": "ignore it: x on Configure (1)",
    "list them in data.ignore": "ignore them: x on Configure (1)",
    "data.targets chooses another.": "On Configure (1), p chooses another.",
    "Name one in data.targets (--target).": "On Configure (1), p chooses one.",
    "Give a file of future inputs (--future),": "F takes a file of future inputs,",
    "List a column in data.keep to use it anyway,": "On Configure (1), x uses a column anyway;",
    "set data.order to it (role time)": "give it the role time: Enter on Configure (1)",
    "is kept by data.keep,": "is kept by your choice,",
    "which the JSON report lists": "which a written report (w) lists",
}


def named_settings(text: str) -> list[str]:
    """The keys of the settings that a message names, and that a form changes."""
    return [key for key in _keys(_rephrased(text)) if key not in CONFIGURE_KEYS]


def plain_names(text: str) -> str:
    """The text without flags, and with each setting under its plain name."""
    text = _rephrased(text)
    keys = _keys(text)
    return SETTING.sub(
        lambda found: f"“{label_of(found['key'])}”" if found["key"] in keys else found[0], text
    )


def in_app_words(text: str) -> str:
    """A message with plain names, followed by the keys that act on it."""
    keys = _keys(_rephrased(text))
    sentences = [plain_names(text)]
    if on_configure := dict.fromkeys(CONFIGURE_KEYS[key] for key in keys if key in CONFIGURE_KEYS):
        sentences.append(f"On Configure (1), {', and '.join(on_configure)}.")
    if in_forms := named_settings(text):
        sentences.append("Press ! to change it." if len(in_forms) == 1 else "Press ! to change them.")
    return " ".join(sentences)


def _rephrased(text: str) -> str:
    for phrase, replacement in PHRASES.items():
        text = text.replace(phrase, replacement)
    return FLAG_IN_BRACKETS.sub("", text)


def _keys(text: str) -> list[str]:
    """The settings' keys in a text, each once. A file's name, such as data.csv, is no key."""
    found = [match["key"] for match in SETTING.finditer(text) if match["key"]]
    if not found:
        return []
    from tui_nn.settings import CATALOGUE  # The first paint must not wait for pydantic.

    return [key for key in dict.fromkeys(found) if key in CATALOGUE]
