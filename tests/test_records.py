from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest

from tui_nn import records
from tui_nn.records import RECORDS, record_of, stored


def test_the_stored_names_are_those_listed():
    """Names may be added to the list. One that is changed or removed no longer opens in users' files."""
    import_module("tui_nn.project")
    lines = Path(__file__).with_name("stored_names.txt").read_text(encoding="utf-8").splitlines()
    listed = {name: set(fields.split()) for name, _, fields in (line.partition(":") for line in lines)}
    ours = [record for record in RECORDS.values() if record.cls.__module__.startswith("tui_nn.")]
    assert {record.name: set(record.stored_fields.values()) for record in ours} == listed


def test_a_renamed_class_and_field_keep_their_stored_names(monkeypatch):
    monkeypatch.setattr(records, "RECORDS", {})

    @stored("Old", size="count")
    @dataclass
    class New:
        size: int
        added: str = "default"

    record = record_of(New(3))
    assert (record.name, record.contents(New(3))) == ("Old", {"count": 3, "added": "default"})
    assert record.build({"count": 3}) == New(3)
    with pytest.raises(KeyError):
        record.build({"size": 3})
