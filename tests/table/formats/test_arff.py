import pytest

from tui_nn.settings import InputError

HEADER = """% A comment
@RELATION 'pay deals'
@attribute 'first year' real
@attribute grade {1, 2, 'a, b'}
@attribute note string
@data
"""


def test_dense_and_sparse_rows(read, saved):
    table = read(saved(HEADER + "1.5, 'a, b', \"it's\"\n% skipped\n?,2,'it\\'s'\n{2 x}\n", "deals.arff"))
    assert table.kinds == {"first year": "number", "grade": "category"}
    assert table.frame().to_numpy().tolist() == [["1.5", "a, b", "it's"], ["?", "2", "it's"], ["0", "1", "x"]]


def test_a_ragged_row_is_named(read, saved):
    with pytest.raises(InputError, match="Line 7 has 2 cells"):
        read(saved(HEADER + "1.5,2\n", "deals.arff"))
