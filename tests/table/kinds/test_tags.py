import numpy as np
import pandas as pd
import pytest

PRICES = {"pool": 12, "lift": 5, "roof garden": 8, "view": -4, "attic": 2, "porch": 0}


@pytest.fixture
def lists(random):
    return [
        [tag for tag in random.permutation(list(PRICES)).tolist() if random.random() < 0.4]
        for _ in range(300)
    ]


@pytest.mark.parametrize(
    "write", [";".join, ", ".join, "|".join, str, lambda tags: tags, lambda tags: ";".join(tags).title()]
)
def test_lists_are_tags_however_they_are_written(values, lists, write):
    assert values(map(write, lists[:200])) == ("tags", [";".join(sorted(tags)) for tags in lists[:200]])


def test_the_fixed_parts_of_a_name_are_no_tags(values):
    places = [f"{town}, {land}" for town in ("Lyon", "Paris", "Nice", "Metz") for land in ("FR", "US", "CA")]
    assert values(places)[0] == "category"


def test_each_tag_counts_in_combinations_that_training_never_saw(learnt, lists, random):
    rents = [sum(map(PRICES.get, tags)) + random.normal() for tags in lists]
    known = [{"pool", "lift", "view"} != set(tags) for tags in lists]
    model = learnt(pd.DataFrame({"extras": list(map(";".join, lists)), "y": rents})[known])
    new = model.predict(pd.DataFrame({"extras": ["view; Pool;lift", "", "pool;sauna"]}))
    np.testing.assert_allclose(new.y_predicted, [13, 0, 12], atol=1.3)
    assert new.unfamiliar.tolist() == ["", "", "extras"]
