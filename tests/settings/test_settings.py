from pathlib import Path

import pytest

from tui_nn.settings import (
    CATALOGUE,
    InputError,
    from_toml,
    merge,
    parse_assignment,
    resolve,
    to_toml,
    values_of,
)
from tui_nn.settings.reference import reference


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("ensemble.members=16", {"ensemble.members": 16}),
        ("mlp.hidden = [8, 4]", {"mlp.hidden": [8, 4]}),
        ("mlp.hidden=8", {"mlp.hidden": [8]}),
        ("mlp.optimizer=scg", {"mlp.optimizer": "scg"}),
        ("data.ignore=unit price", {"data.ignore": ["unit price"]}),
        ("data.label=2020", {"data.label": "2020"}),
        ("decision.costs.a.b=5", {"decision.costs": {"a.b": 5}}),
        ("scaling.ranges={age = [0, 9]}", {"scaling.ranges": {"age": [0, 9]}}),
    ],
)
def test_assignments(text, chosen):
    assert parse_assignment(text) == chosen


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mlp.hiden=3", "Did you mean 'mlp.hidden'"),
        ("members=3", "Did you mean 'ensemble.members'"),
        ("mlp.optimizer=adan", "Did you mean 'adam'"),
        ("seed", "KEY=VALUE"),
        ("ensemble.members=true", "ensemble.members cannot be True"),
        ("stopping.max_epochs=2.5", "stopping.max_epochs cannot be 2.5"),
        ("stopping.max_epochs=0", "a whole number above 0"),
        ("stopping.max_minutes=0", "stopping.max_minutes cannot be 0"),
        ("stopping.min_change=0", "stopping.min_change cannot be 0"),
        ("stopping.min_error_ratio=-1", "stopping.min_error_ratio cannot be -1"),
        ("mlp.learning_rate=inf", "mlp.learning_rate cannot be inf"),
        ("max_cases=1", "a whole number above 1"),
        ("split.test=1", "from 0 to under 1"),
        ("scaling.ranges.age=[5, 1]", "scaling.ranges cannot be"),
    ],
)
def test_refusals_name_the_setting_and_the_cure(text, words):
    with pytest.raises(InputError, match=words):
        parse_assignment(text)


def test_later_wins_preset_then_its_sections_then_the_user():
    assert resolve({"preset": "spss"}).mlp.learning_rate == "auto"
    by_section = {"preset": "spss", "mlp": {"optimizer": "momentum"}}
    assert resolve(by_section).mlp.learning_rate == 0.4
    assert resolve(by_section | {"mlp.learning_rate": 0.1}).mlp.learning_rate == 0.1


def test_per_column_tables_are_joined_and_an_empty_one_clears():
    one, two, none = ({"decision.costs": costs} for costs in ({"a": 2}, {"b": 3}, {}))
    assert merge(one, two) == {"decision.costs": {"a": 2, "b": 3}}
    assert merge(one, none) == none


@pytest.mark.parametrize("preset", CATALOGUE["preset"].choices)
def test_every_value_survives_toml_and_its_form_field(preset):
    values = values_of(resolve({"preset": preset, "data.label": "true", "decision.costs": {'a "b"': 2}}))
    assert from_toml(to_toml(values)) == values
    assert {key: CATALOGUE[key].parse(CATALOGUE[key].show(value)) for key, value in values.items()} == values


def test_the_reference_page_is_current():
    """If not: python -m tui_nn.settings.reference docs/settings.md"""
    assert (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8") == reference()
