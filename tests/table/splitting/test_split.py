import numpy as np
import pytest

from tui_nn.settings import InputError

ASNN = "2 1\nfirst  0.3 1.2 0 1\nsecond 0.9 0.4 1 0\nthird  0.2 1.1 0 1\n"


def sizes(dataset):
    return [len(dataset.samples[name]) for name in ("train", "validation", "test")]


def test_a_random_split_is_stratified_and_keeps_a_class_of_one_row_in_training(prepared, frame):
    frame["y"] = ["lone"] + ["few"] * 19 + ["many"] * 180
    tests = []
    for seed in range(20):
        dataset = prepared(frame, {"seed": seed, "split.validation": 0.3})
        assert sizes(dataset) == [100, 60, 40]
        assert 0 in dataset.samples["train"]
        assert 3 <= (frame.y[dataset.samples["test"]] == "few").sum() <= 5
        tests.append(tuple(dataset.samples["test"]))
    assert len(set(tests)) == 20


def test_an_ordered_split_follows_the_file_or_the_time_column(prepared, frame):
    assert prepared(frame, {"split.method": "ordered"}).samples["test"].tolist() == list(range(160, 200))
    frame["t"] = np.random.default_rng(0).permutation(200) // 7
    samples = prepared(frame, {"split.validation": 0.2}, order="t").samples
    train, validation, test = (frame.t[samples[name]] for name in ("train", "validation", "test"))
    assert train.max() < validation.min() <= validation.max() < test.min()


def test_overlapping_ranges_are_never_test_rows(prepared, frame):
    dataset = prepared(frame, {"split.train_rows": "1-150", "split.test_rows": "101-190"})
    assert dataset.samples["test"].tolist() == list(range(150, 190))
    assert dataset.samples["overlap"].tolist() == list(range(100, 150))
    assert dataset.excluded == {"in no sample of the split": 10}
    with pytest.raises(InputError, match="rows 1 to 200"):
        prepared(frame, {"split.test_rows": "150-250"})


@pytest.mark.parametrize("parts", [[2, 1, 0, -1, None], ["train", "Train", "validation", "test", ""]])
def test_a_partition_column(prepared, frame, parts):
    dataset = prepared(frame.assign(part=parts * 40), {"split.method": "column", "split.column": "part"})
    assert sizes(dataset) == [80, 40, 40]
    assert dataset.samples["test"][0] == 3
    assert "part" not in dataset.inputs


def test_a_group_stays_on_one_side_of_the_split_and_of_every_fold(prepared, frame):
    frame["patient"] = np.random.default_rng(0).integers(0, 30, 200)
    dataset = prepared(frame, {"split.method": "group", "split.column": "patient"})
    train, test = dataset.samples["train"], dataset.samples["test"]
    assert 30 <= len(test) <= 50
    assert not set(frame.patient[train]) & set(frame.patient[test])
    for held in dataset.held_back(train, 8, 0.2, 0):
        assert held.any()
        assert not set(frame.patient[train[held]]) & set(frame.patient[train[~held]])


def test_folds_rotate_and_do_not_depend_on_the_number_of_members(prepared, frame):
    dataset = prepared(frame, targets="colour")
    rows = dataset.samples["train"][:155]
    held = dataset.held_back(rows, 10, 0.2, 0)
    assert (held[:5].sum(axis=0) == 1).all()
    assert (held[5:].sum(axis=0) == 1).all()
    assert (held[0] != held[5]).any()
    assert (dataset.held_back(rows, 3, 0.2, 0) == held[:3]).all()
    assert dataset.held_back(rows, 4, 0.3, 0).any(axis=0).all()
    assert dataset.held_back(rows[:2], 10, 0.1, 0).sum(axis=1).tolist() == [1] * 10


def test_folds_in_time_are_blocks_and_the_first_is_the_latest(prepared, frame):
    held = prepared(frame, {"split.method": "ordered"}).held_back(np.arange(10), 2, 0.2, 0)
    assert [np.flatnonzero(mask).tolist() for mask in held] == [[8, 9], [6, 7]]


def test_asnn_text_is_split_as_counted(prepared):
    dataset = prepared(ASNN, targets=[], outputs=2, one_hot=True)
    assert (sizes(dataset), dataset.label, list(dataset.inputs)) == (
        [2, 0, 1],
        "column_1",
        ["column_2", "column_3"],
    )
    assert dataset.values["class"].tolist() == ["column_5", "column_4", "column_5"]


@pytest.mark.parametrize(
    ("text", "outputs", "message"),
    [
        (ASNN.replace("0.4 1 0", "0.4 0 0"), 2, "Line 3 has no 1"),
        (ASNN.replace("1.1 0 1", "1.1 1 1"), 2, "Line 4 has 2 ones"),
        (ASNN, 1, "two classes take two columns"),
        (ASNN.replace("2 1\n", "2 2\n", 1), 2, "counts 4 rows, but 3"),
    ],
)
def test_asnn_refusals(prepared, text, outputs, message):
    with pytest.raises(InputError, match=message):
        prepared(text, targets=[], outputs=outputs, one_hot=True)


@pytest.mark.parametrize(
    ("parts", "preset", "expected"),
    [
        ([4, 2.5, 1, 0, -3], "spss", [120, 40, 40]),
        ([2, 2, 1, 1, 0], "auto", [160, 40, 0]),
        (["Training"] * 3 + ["Testing", "Holdout"], "spss", [120, 40, 40]),
        (["Training"] * 3 + ["Testing", "Holdout"], "auto", [120, 40, 40]),
        (["Training"] * 4 + ["Testing"], "spss", [160, 40, 0]),
        (["Training"] * 4 + ["Testing"], "auto", [160, 0, 40]),
    ],
)
def test_a_partition_column_is_recognised(prepared, frame, parts, preset, expected):
    dataset = prepared(frame.assign(part=parts * 40), {"preset": preset, "split.column": "part"})
    assert sizes(dataset) == expected
    assert dataset.splitter.reason == "The column 'part' gives the samples."


@pytest.mark.parametrize(("name", "first"), [("ward", 0), ("patient_id", -1)])
def test_numbered_groups_are_no_partition(prepared, frame, name, first):
    dataset = prepared(frame.assign(**{name: np.arange(200) // 10 + first}), {"split.column": name})
    assert (sizes(dataset), dataset.splitter.by, dataset.splitter.subject) == ([160, 0, 40], "subject", "")
