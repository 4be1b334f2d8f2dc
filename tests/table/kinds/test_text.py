from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import tui_nn
from tui_nn.settings import resolve
from tui_nn.table import Encoder
from tui_nn.table.text.ridge import MAX_STEPS, fit_ridge
from tui_nn.table.text.terms import Tokens
from tui_nn.table.text.tfidf import Design, part_vocabulary

LATIN = "abcdefghijklmnopqrstuvwxyz"


def invented(random, count, letters=LATIN, lengths=(3, 9)):
    return ["".join(random.choice(list(letters), random.integers(*lengths))) for _ in range(count)]


def comments(random, good, bad, filler, space=" ", rows=400):
    happy = random.random(rows) < 0.5
    words = [[*random.choice(filler, 7), random.choice(good if is_happy else bad)] for is_happy in happy]
    texts = [space.join(random.permutation(row)) for row in words]
    return pd.DataFrame({"comment": texts, "x": random.random(rows), "y": np.where(happy, "yes", "no")})


@pytest.mark.parametrize(
    ("letters", "space", "lengths"),
    [
        (LATIN, " ", (3, 9)),
        ("абвгдежзиклмнопрст", " ", (3, 9)),
        (map(chr, range(0x4E00, 0x5000)), "", (2, 3)),
    ],
)
def test_the_words_decide_in_any_script(learnt, random, letters, space, lengths):
    words = invented(random, 210, "".join(letters), lengths)
    rows = comments(random, words[:5], words[5:10], words[10:], space, rows=500)
    model = learnt(rows[:400])
    assert model.report["inputs"] == {"comment": "text", "x": "number"}
    assert (model.predict(rows[400:]).y_predicted != rows.y[400:]).mean() < 0.04


def test_a_text_is_one_input_whose_heaviest_words_are_named(learnt, random, tmp_path):
    rows = comments(random, ["great", "lovely"], ["awful", "broken"], invented(random, 200))
    model = learnt(rows)
    (words,) = model.encoder.inputs[0].top_words(4).values()
    weights = dict(words)
    assert weights.keys() == {"great", "lovely", "awful", "broken"}
    assert weights["great"] * weights["awful"] < 0
    shares = tui_nn.explain(model, rows).importance().shares
    assert shares.keys() == {"comment", "x"}
    assert shares["comment"] > 0.9
    model.save(tmp_path / "model.tuinn")
    new = pd.DataFrame({"comment": ["GREAT!", "", "жжж"], "x": 0.5})
    predictions = tui_nn.load(tmp_path / "model.tuinn").predict(new)
    assert predictions.equals(model.predict(new))
    assert (predictions.y_predicted[0], predictions.unfamiliar.tolist()) == ("yes", ["", "", "comment"])


def test_no_training_row_sees_its_own_target(prepared, random):
    rows = comments(random, ["great"], ["awful"], invented(random, 3000))
    noise = random.normal(size=len(rows))
    dataset = prepared(rows.assign(y=3 * (rows.y == "yes") + noise))
    train = dataset.samples["train"]
    encoder, values = Encoder.fit(dataset, resolve({})), dataset.values.take(train)
    assert np.corrcoef(encoder.encode(values)[:, 0], noise[train])[0, 1] > 0.2
    assert abs(np.corrcoef(encoder.encode_training(values)[:, 0], noise[train])[0, 1]) < 0.12


def test_misspelt_levels_get_their_levels_effect(learnt, random):
    effects = {"engineering": 0, "marketing": 10, "accounting": 20, "warehouse": 30}
    jobs = random.choice(list(effects), 400).tolist()
    slips = [
        job[:at] + random.choice(list(LATIN)) + job[at + 1 :] for job in jobs for at in [random.integers(9)]
    ]
    typed = np.where(random.random(400) < 0.2, slips, jobs)
    model = learnt(pd.DataFrame({"job": typed, "y": [effects[job] + random.normal() for job in jobs]}))
    new = model.predict(pd.DataFrame({"job": ["enginering", "wharehouse", "accounting"]}))
    np.testing.assert_allclose(new.y_predicted, [0, 30, 20], atol=3)


def test_names_are_used_only_if_their_words_predict(prepared, frame, random):
    titles = random.choice(["Mr", "Mrs"], 200)
    names = [f"{title} {name}" for title, name in zip(titles, invented(random, 200), strict=True)]
    assert prepared(frame.assign(c=names, y=frame.y + 5 * (titles == "Mr"))).inputs["c"] == "text"
    assert prepared(frame.assign(c=names)).ignored["c"].startswith("an ID")


@pytest.mark.parametrize("form", ["ORD-{:05}", "Plot {} East", "Order number {} of the year", "uuid"])
def test_an_id_is_set_aside_even_if_it_follows_the_target(prepared, frame, random, form):
    ids = [str(UUID(bytes=random.bytes(16))) if form == "uuid" else form.format(row) for row in range(200)]
    assert "c" in prepared(frame.sort_values("y").assign(c=ids)).ignored


def test_sfam_gets_features_between_0_and_1(random):
    rows = comments(random, ["great"], ["awful"], invented(random, 200))
    model = tui_nn.train(rows, "y", {"model": "sfam", "preset": "plain"})
    features = model.encoder.encode(model.read(rows))
    assert (features.min(), features.max()) == (0, 1)


def test_signs_and_unspaced_characters_are_words():
    tokens = Tokens.of(["Très ＢＩＥＮ!", "", "好吃 ok"])
    assert pa.array(tokens.words).take(tokens.codes).to_pylist() == ["très", "bien", "!", "好", "吃", "ok"]
    assert tokens.pairs()[0].tolist() == [0, 0, 2, 2]


def test_conjugate_gradients_reach_the_ridge_solution(random):
    tokens = Tokens.of([" ".join(invented(random, 5, "abc")) for _ in range(40)])
    design = Design.of_parts(tokens, part_vocabulary(tokens, 100))
    x = design.dot(np.eye(100, dtype=np.float32))
    y = random.normal(size=(40, 2)).astype(np.float32)
    centred = x - x.mean(axis=0)
    expected = np.linalg.solve(centred.T @ centred + np.eye(100), centred.T @ y)
    np.testing.assert_allclose(fit_ridge(design, y, 1.0, MAX_STEPS).weights, expected, atol=1e-3)


def test_sentences_are_text_even_where_the_source_declares_a_category(prepared, random):
    rows = comments(random, ["great"], ["awful"], invented(random, 200)).astype({"comment": "category"})
    assert prepared(rows).inputs["comment"] == "text"
    assert prepared(rows, categories="comment", keep="comment").inputs["comment"] == "category"
