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


def test_comments_weights_and_date_formats_follow_weka(read, prepared, saved):
    header = """@relation r
@attribute day date "dd-MMM-yy'T'HH" % when
@attribute note string
@attribute y numeric
@data
"""
    rows = "01-Feb-24T13,'50% off',1 % checked\n02-Feb-24T00 b\t2, {2.5}\n{0 03-Feb-24T00, 1 c}, {3}\n"
    assert read(saved(header + rows, "t.arff")).frame().to_numpy().tolist() == [
        ["1", "2024-02-01 13:00:00", "50% off", "1"],
        ["2.5", "2024-02-02 00:00:00", "b", "2"],
        ["3", "2024-02-03 00:00:00", "c", "0"],
    ]
    assert prepared(saved(header + rows * 5, "t.arff"), keep="day").weights[:3].tolist() == [1, 2.5, 3]
