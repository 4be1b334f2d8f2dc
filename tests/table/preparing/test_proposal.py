import pytest


@pytest.mark.parametrize(
    ("build", "target"),
    [
        (lambda f: f[["a", "b", "y"]].rename(columns={"y": "strength"}), "strength"),
        (lambda f: f[["colour", "a", "b"]], "colour"),
        (lambda f: f[["colour", "a", "b"]].assign(age=(f.a * 9).round()), "age"),
        (lambda f: f[["a", "b", "colour"]].rename(columns={"b": "house_value"}), "house_value"),
        (lambda f: f[["a", "colour", "b"]].rename(columns={"colour": "Class"}), "Class"),
        (lambda f: f[["a", "b"]].assign(id=range(200), note="none"), "b"),
        (lambda f: f[["a", "b"]].assign(notes=f.colour.where(f.a > 1)), "b"),
        (lambda f: f[["a", "b"]].assign(label=f.colour.where(f.a > 1)), "label"),
    ],
)
def test_the_proposed_target(prepared, frame, build, target):
    dataset = prepared(build(frame), targets=[])
    assert list(dataset.targets) == [target]
    assert dataset.warnings[0].startswith(f"No target was named, so {target!r}")
