"""What an automatic split finds in tables with a planted structure, and what it leaves alone."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

SIZES = [(40, 25), (150, 2), (200, 10), (1500, 3)]
START = pd.Timestamp("2021-01-01")


def noise(random, rows, columns=2):
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(3)).add_prefix("x")
    return frame.assign(y=random.normal(size=rows).round(3))


def people(random, count):
    return pd.DataFrame(
        {
            "age": random.integers(20, 80, count),
            "sex": random.choice(["f", "m"], count),
            "income": random.lognormal(3.5, 0.5, count).round(1),
            "height": random.normal(170, 9, count).round(1),
            "weight": random.normal(75, 12, count).round(),
        }
    )


def owners(random, count, size):
    """Each row's subject, shuffled. Subjects have `size` rows on average."""
    return random.permutation(np.repeat(np.arange(count), 1 + random.poisson(size - 1, count)))


def days(numbers):
    return START + pd.to_timedelta(numbers, "D")


def sides(dataset):
    """Each pair of row sets that must share no subject: the test sample and each fold, with the rest."""
    train = dataset.samples["train"]
    yield train, dataset.samples["test"]
    for held in dataset.held_back(train, 10, 0.2, 0):
        assert held.any()
        yield train[~held], train[held]


def leaked(dataset, who):
    """The greatest share of held-out rows whose subject also trains."""
    return max(np.isin(who[held], who[rest]).mean() for rest, held in sides(dataset) if len(held))


def assert_latest_are_tested(dataset, when):
    train, test = dataset.samples["train"], dataset.samples["test"]
    assert (dataset.splitter.by, dataset.splitter.subject, dataset.series) == ("time", "", None)
    assert when[train].max() < when[test].min()
    assert 0.12 < len(test) / len(when) < 0.28
    for held in dataset.held_back(train, 5, 0.2, 0):
        others = when[train[~held]]
        assert not ((others >= when[train[held]].min()) & (others <= when[train[held]].max())).any()


@pytest.mark.parametrize(("count", "size"), [(60, 1), (30, 3), (400, 5)])
@pytest.mark.parametrize("layout", ["oldest first", "newest first", "by shop", "shuffled"])
def test_dated_rows_are_tested_on_the_latest(prepared, count, size, layout):
    random = np.random.default_rng(count)
    when, shop = np.repeat(np.arange(count), size), np.tile(np.arange(size), count)
    order = {
        "oldest first": np.arange(len(when)),
        "newest first": np.arange(len(when))[::-1],
        "by shop": np.argsort(shop, kind="stable"),
        "shuffled": random.permutation(len(when)),
    }[layout]
    name = "OrderDate" if layout == "shuffled" else "stichtag"
    frame = noise(random, len(when)).assign(**{name: days(when[order])}, shop=shop[order])
    dataset = prepared(frame)
    assert_latest_are_tested(dataset, when[order])
    assert repr(name) in dataset.splitter.reason
    assert dataset.inputs == prepared(frame, {"split.detect": False}).inputs


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%Y%m%d", "%d %b %Y", "%Y-%m-%d %H:%M"])
def test_dates_are_found_however_they_are_written(prepared, frame, form):
    when = np.arange(200)
    assert_latest_are_tested(prepared(frame.assign(date=days(when).strftime(form)).to_csv(index=False)), when)


def test_undated_rows_train(prepared, frame):
    dataset = prepared(frame.assign(date=days(np.arange(200)).where(np.arange(200) % 10 < 9)))
    assert set(range(9, 200, 10)) <= set(dataset.samples["train"])
    assert dataset.splitter.by == "time"


def test_a_lone_date_does_not_make_a_series(prepared, frame):
    dataset = prepared(frame[["y"]].assign(date=days(np.arange(200))))
    assert_latest_are_tested(dataset, np.arange(200))
    assert "data.order" in dataset.splitter.reason


@pytest.mark.parametrize(("count", "size"), SIZES)
@pytest.mark.parametrize("name", ["patient", "StoreCode", "loan_id", "who"])
def test_named_subjects_stay_whole(prepared, count, size, name):
    random = np.random.default_rng(count)
    who = owners(random, count, size)
    ids = random.permutation(90_000)[who] if name == "StoreCode" else [f"P{number}" for number in who]
    dataset = prepared(noise(random, len(who)).assign(**{name: ids}))
    assert (dataset.splitter.by, dataset.splitter.subject) == ("subject", name)
    assert leaked(dataset, who) == 0
    assert 0.17 < len(dataset.samples["test"]) / len(who) < 0.23


@pytest.mark.parametrize(("count", "size"), SIZES)
@pytest.mark.parametrize("measures", [2, 40])
@pytest.mark.parametrize("columns", ["age sex income height weight", "age height weight", "income height"])
def test_repeated_values_betray_subjects(prepared, count, size, measures, columns):
    random = np.random.default_rng(count)
    who = owners(random, count, size)
    attributes = people(random, count)[columns.split()].iloc[who].reset_index(drop=True)
    dataset = prepared(attributes.join(noise(random, len(who), measures)))
    assert (dataset.splitter.by, dataset.splitter.subject) == ("subject", "")
    assert leaked(dataset, who) == 0


def test_adjacent_rows_with_one_age_and_sex_are_a_subject(prepared):
    random = np.random.default_rng(0)
    who = np.sort(owners(random, 40, 30))
    attributes = people(random, 40)[["age", "sex"]].iloc[who].reset_index(drop=True)
    assert leaked(prepared(attributes.join(noise(random, len(who)))), who) == 0


@pytest.mark.parametrize("columns", [2, 8, 40])
def test_copies_of_a_row_stay_together(prepared, columns):
    random = np.random.default_rng(0)
    who = random.permutation(np.r_[np.arange(500), np.arange(100)])
    assert leaked(prepared(noise(random, 500, columns).iloc[who]), who) == 0


@pytest.mark.parametrize(
    "chosen", [{"split.column": "part"}, {"split.test_rows": "1-100"}, {"split.test": 0}], ids=str
)
def test_folds_keep_subjects_whole_when_the_test_rows_are_given(prepared, chosen):
    random = np.random.default_rng(0)
    who = owners(random, 100, 5)
    frame = noise(random, len(who)).assign(patient=who, part=np.where(np.arange(len(who)) < 100, -1, 1))
    dataset = prepared(frame, chosen)
    assert dataset.samples["test"].tolist() == ([] if "split.test" in chosen else list(range(100)))
    for rest, held in list(sides(dataset))[1:]:
        assert not set(who[rest]) & set(who[held])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("per_subject", [True, False])
def test_a_rare_class_reaches_both_samples(prepared, seed, per_subject):
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(60), 6)
    ill = (who < 5) & (per_subject | (np.arange(len(who)) % 6 == 5))
    dataset = prepared(
        noise(random, len(who)).assign(patient=who, y=np.where(ill, "ill", "well")), {"seed": seed}
    )
    assert ill[dataset.samples["test"]].sum() == ill.sum() // 5


@pytest.mark.parametrize("seed", range(5))
def test_a_very_large_subject_trains(prepared, seed):
    who = np.r_[np.zeros(150, int), np.repeat(np.arange(1, 51), 5)]
    dataset = prepared(noise(np.random.default_rng(0), 400).assign(customer=who), {"seed": seed})
    assert leaked(dataset, who) == 0
    assert 75 <= len(dataset.samples["test"]) <= 85


def test_the_coarser_of_nested_subjects_is_kept_whole(prepared):
    order = np.repeat(np.arange(200), 2)
    frame = noise(np.random.default_rng(0), 400).assign(order_id=order, customer_id=order // 4)
    assert prepared(frame).splitter.subject == "customer_id"


def test_an_ignored_column_still_names_subjects(prepared, frame):
    who = np.arange(200) // 5
    dataset = prepared(frame.assign(patient=who), ignore=["patient"])
    assert (leaked(dataset, who), dataset.splitter.subject) == (0, "")


def test_lasting_subjects_are_split_by_time(prepared):
    when, shop = np.tile(np.arange(50), 20), np.repeat(np.arange(20), 50)
    frame = noise(np.random.default_rng(0), 1000).assign(store_id=shop, date=days(when))
    assert_latest_are_tested(prepared(frame), when)


@pytest.mark.parametrize("order", ["", "seen"])
def test_short_lived_subjects_are_kept_whole_and_the_latest_are_tested(prepared, order):
    random = np.random.default_rng(0)
    who, first = np.repeat(np.arange(150), 4), random.integers(0, 700, 150)
    frame = noise(random, 600).assign(patient=who, seen=days(first[who] + np.tile([0, 7, 20, 40], 150)))
    dataset = prepared(frame, order=order)
    assert leaked(dataset, who) == 0
    assert first[who[dataset.samples["train"]]].max() <= first[who[dataset.samples["test"]]].min()
    assert dataset.splitter.by == ("time" if order else "subject")


def plain_columns(random, rows):
    """Columns that look a little like dates or subjects, by name."""
    state, minutes = random.integers(0, 50, rows), random.normal(180, 20, rows).round()
    price, quantity = random.integers(10, 90, rows) / 4, random.integers(1, 30, rows)
    size = random.normal(6, 1, rows)
    grid = np.resize(list(product(np.arange(25) / 10, np.arange(8) / 4, range(3))), (rows, 3))
    dates = days(random.integers(0, 900, rows))
    return {
        "birth dates": {"date_of_birth": dates.sort_values(), "DOB": dates.sort_values()},
        "a date that is an attribute": {"member_since": dates},
        "categories": {"region_id": state, "letter": [chr(65 + n) for n in random.integers(0, 26, rows)]},
        "sorted categories": {"occupation": [f"job{n}" for n in np.sort(state)], "band": np.sort(state) // 9},
        "a category's attributes": {"state": state, **people(random, 50).iloc[state].to_dict("list")},
        "a hierarchy": {"town": [f"{n} ton" for n in state], "shire": state % 12, "coast": state % 3},
        "a hierarchy and its correlates": {
            "town": state,
            "shire": state * 7 % 12,
            **{name: (state * step + random.integers(0, 3, rows)) % 9 for name, step in [("u", 2), ("v", 4)]},
        },
        "amounts": {"school": state % 18, "sensor_1": state, "id_02": quantity, "distance_to_store": minutes},
        "too few subjects": {"store_id": state % 4},
        "one subject has most rows": {"customer": np.where(random.random(rows) < 0.7, 0, state)},
        "about subjects": {"customer_age": state, "product_type": state % 20, "cost_per_item": quantity},
        "few values": {f"q{n}": random.integers(1, 4, rows) for n in range(6)},
        "independent people": people(random, rows).to_dict("list"),
        "a formula": {"minutes": minutes, "charge": minutes * 0.17, "square": (minutes - 180) ** 2},
        "a product": {"price": price, "quantity": quantity, "total": price * quantity},
        "correlated": {name: (size + random.normal(0, 0.03, rows)).round(2) for name in "uvw"},
        "a grid": {"u": grid[:, 0], "v": grid[:, 1], "w": grid[:, 2]},
        "shared zeros": {name: random.lognormal(size=rows).round(2) * (state > 9) for name in "uvw"},
    }


@pytest.mark.parametrize("rows", [100, 700, 5000])
@pytest.mark.parametrize("kind", plain_columns(np.random.default_rng(0), 10))
def test_plain_tables_are_split_at_random(prepared, rows, kind):
    random = np.random.default_rng(rows)
    splitter = prepared(noise(random, rows).assign(**plain_columns(random, rows)[kind])).splitter
    assert splitter.by == "row", splitter.reason


@pytest.mark.parametrize("chosen", [{"split.detect": False}, {"split.method": "random"}, {"preset": "plain"}])
def test_detection_can_be_off(prepared, frame, chosen):
    structured = frame.assign(patient=np.arange(200) // 5, date=days(np.arange(200)))
    assert prepared(structured, chosen).samples["test"].tolist() == prepared(frame).samples["test"].tolist()


@pytest.mark.parametrize("targets", [["patient"], []])
def test_the_target_is_no_evidence(prepared, frame, targets):
    dataset = prepared(frame.drop(columns="y").assign(patient=np.arange(200) // 10), targets=targets)
    assert (list(dataset.targets), dataset.splitter.by) == (["patient"], "row")
