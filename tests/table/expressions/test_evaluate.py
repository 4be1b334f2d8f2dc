import random

import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import Data
from tui_nn.table import read_table
from tui_nn.table.expressions import ExpressionError, Scope, evaluate, quote_name, quote_text, rows_where
from tui_nn.table.expressions.functions import FUNCTIONS

PEOPLE = """Name,Age,Sex,class,home town,joined,left,member,zip
"Ash, Dr. Ann",40,female,1,Ely,31/01/2024,2024-02-10,True,01234
"Birch, Mr. Bob",,male,2,Rye,01/02/2024,2024-02-02,False,00042
"Cole, Miss. Cy",8.5,,3,,,2024-03-01,True,09999
"""


@pytest.fixture
def scope(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    return Scope(read_table(tmp_path / "people.csv", Data()))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("Age + class * 2", [42, None, 14.5]),
        ("-2 ** 2 + 2 ** -1 + 2 ** 3 ** 2 - 7 // 2 - 7 % 4", [502.5] * 3),
        ("Age / (class - 1)", [None, None, 4.25]),
        ("log(class - 1)", [None, 0, np.log(2)]),
        ("round(Age / 3, 1)", [13.3, None, 2.8]),
        ("fill(age, 0)", [40, 0, 8.5]),
        ("blank(Age) + blank(Sex)", [0, 1, 1]),
        ("1 < class <= 3 and not blank(`home town`)", [0, 1, 0]),
        (r'extract(Name, ", (\w+)\.")', ["Dr", "Mr", "Miss"]),
        (r'extract(Name, "[(A-B]\w+")', ["Ash", "Birch", ""]),
        (r'extract(Name, "(M(r|iss))")', ["", "Mr", "Miss"]),
        ('contains(Name, "Dr.") or "Bob" in Name', [1, 1, 0]),
        ('"child" if Age < 18 else "" if blank(Age) else Sex', ["female", "", "child"]),
        ('Age if Age > 10 else ""', [40, None, None]),
        ('upper(left(Sex, 1)) + "-" + text(class)', ["F-1", "M-2", "-3"]),
        ("left - joined", [10, 1, None]),
        ("month(joined) + weekday(left) / 10", [1.5, 2.4, None]),
        ("joined + 1", ["2024-02-01", "2024-02-02", ""]),
        ('joined >= "2024-02-01"', [0, 1, 0]),
        ("member and class > 1", [0, 0, 1]),
        ("member == False", [0, 1, 0]),
        ('left(zip, 2) == "01" or number(zip) == 42', [1, 1, 0]),
        ('class in ("1", "3")', [1, 0, 1]),
        ('Sex == ""', [0, 0, 1]),
    ],
)
def test_values(scope, expression, expected):
    assert evaluate(expression, scope).cells().to_pylist() == pytest.approx(expected)


@pytest.mark.parametrize(
    "expression",
    [
        "a > 0 and b != 'x'",
        "not a > 0 or b == 'y'",
        "(a > 0) & ~(c == 2) | (b in ['x', 'z'])",
        "b not in ['x'] and -1 < a * c < 1",
        "a != a",
        "c in [1, 2] and a % 1 > 0.5",
    ],
)
def test_a_filter_keeps_the_rows_that_pandas_keeps(expression):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": rng.normal(size=200), "b": rng.choice(["x", "y", "z"], 200), "c": np.arange(200) % 4}
    )
    frame = frame.mask(rng.random(frame.shape) < 0.1)
    kept = rows_where(expression, Scope(read_table(frame, Data())))
    assert np.flatnonzero(kept).tolist() == frame.query(expression).index.tolist()


@pytest.mark.parametrize(
    ("expression", "position", "words"),
    [
        ("Age > 3 and Agee < 9", 12, "Did you mean 'Age'"),
        ("Sex = 'male'", 4, "=="),
        ("Age +", 5, "should come here"),
        ("(Age", 4, "')'"),
        ("Name * 2", 5, "needs a number"),
        ("zip > 100", 4, "number(...)"),
        ("Age > 'old'", 4, "not a number"),
        ("Name.lower()", 4, "no methods"),
        ("open('people.csv')", 0, "no function 'open'"),
        ("home town == 'Ely'", 5, "backticks"),
        ("matches(Name, '(')", 0, "regular expression"),
        ("matches(Name, '(a{40}){40}')", 0, "repeats"),
        ("left(Name)", 0, "left(text, 2)"),
        ("Age + 1", 0, "condition"),
        ("(" * 100 + "1", 40, "nested"),
    ],
)
def test_a_fault_is_named_with_its_position(scope, expression, position, words):
    with pytest.raises(ExpressionError) as fault:
        rows_where(expression, scope)
    assert words in str(fault.value)
    assert fault.value.position == position


def test_work_that_would_grow_without_bound_is_refused(scope):
    text, chain = "Name", "Age"
    for _ in range(30):
        text, chain = f'replace({text}, "l", "llllllllll")', f"(0 < {chain} < 1)"
    for expression in (text, chain[15 * 5 : -15 * 5]):
        with pytest.raises(ExpressionError, match=r"too long|operations"):
            evaluate(expression, scope)


def test_any_name_and_text_can_be_quoted():
    name, text = "a `b` if", 'say "\\n"'
    scope = Scope(read_table(pd.DataFrame({name: [text, "other"]}), Data()))
    assert rows_where(f"{quote_name(name)} == {quote_text(text)}", scope).tolist() == [True, False]


def test_extra_columns_hide_the_tables_except_in_backticks(scope):
    wider = Scope(scope.table, extra={"Age": np.array([1, 2, 3]), "miss": np.array([True, False, True])})
    assert rows_where("miss and Age + `Age` == 41", wider).tolist() == [True, False, False]


ATOMS = ["Age", "Sex", "joined", "member", "zip", "1", "-0.5", "1e999", "0", "''", "'a'", "'('", "True", "[]"]
ATOMS += ["'2024-01-01'", "[1, 'a']", "['']", "[True]", "`home town`", "nobody"]
BINARY = ["+", "-", "*", "/", "//", "%", "**", "==", "!=", "<", ">=", "and", "or", "in", "not in"]


def well_formed(rng, depth):
    def part():
        return well_formed(rng, depth - 1)

    choice = rng.random()
    if not depth or choice < 0.25:
        return rng.choice(ATOMS)
    if choice < 0.55:
        return f"({part()} {rng.choice(BINARY)} {part()})"
    if choice < 0.65:
        return f"({part()} if {part()} else {part()})"
    name = rng.choice(list(FUNCTIONS))
    return f"{name}({', '.join(part() for _ in FUNCTIONS[name].parameters)})"


def test_any_text_gives_a_result_or_a_message(scope):
    rng, results = random.Random(0), 0
    for _ in range(3000):
        text = well_formed(rng, rng.randint(1, 3))
        if rng.random() < 0.3:
            cut = rng.randrange(len(text))
            text = text[:cut] + rng.choice("()[]'\"`\\,.~-\0\n²é\ud800{ ") + text[cut + rng.randint(0, 2) :]
        try:
            assert len(evaluate(text, scope).cells()) == 3, text
            results += 1
        except ExpressionError as fault:
            assert 0 <= fault.position <= len(text), text
    assert 500 < results < 2500
