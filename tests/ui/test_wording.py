import pytest

from tui_nn.settings import CATALOGUE
from tui_nn.ui.screens.base.choice_help import CHOICE_HELP
from tui_nn.ui.setting_labels import label_of
from tui_nn.ui.wording import in_app_words, named_settings


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Set data.encoding.", "Set “Text encoding”. Press ! to change it."),
        ("Use fewer (--folds).", "Use fewer."),
        ("If 'id' is an ID, list it in data.ignore.", "If 'id' is an ID, ignore it: x on Configure (1)."),
        ("The column 'data.sheet' of data.csv is blank.", "The column 'data.sheet' of data.csv is blank."),
        ("No such file: old/data.path", "No such file: old/data.path"),
    ],
)
def test_a_message_names_keys_to_press_and_leaves_the_users_text(message, shown):
    assert in_app_words(message) == shown


def test_the_settings_that_a_form_changes_are_found_in_order():
    message = "The model's split.test and split.validation leave no rows for data.targets."
    assert named_settings(message) == ["split.test", "split.validation"]


def test_no_two_settings_share_a_name():
    assert len({label_of(key) for key in CATALOGUE}) == len(CATALOGUE)


def test_the_help_on_choices_covers_each_of_them():
    for key, helps in CHOICE_HELP.items():
        assert set(CATALOGUE[key].choices) <= set(helps)
