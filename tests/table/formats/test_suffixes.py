import pytest

from tui_nn.settings import InputError


@pytest.mark.parametrize(
    ("name", "called"),
    [
        ("t.sas7bdat", "a SAS file"),
        ("t.RDS", "an R data file"),
        ("t.csv.zip", "a zip archive"),
        ("t.xlsx.gz", "a gz archive"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(read, saved, name, called):
    with pytest.raises(InputError, match=f"is {called}") as refusal:
        read(saved(b"\xff\x00\x81", name))
    assert "encoding" not in str(refusal.value)
