import pytest

ROWS = "5.1,61,sand,yes\n9.5,51,loam,no\n1.4,55,sand,yes\n3.3,42,clay,no\n"


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Weather,,soil,good\nrain,sun,,\n", ["rain", "sun", "soil", "good"]),
        ("Weather,Weather,Plot,Plot\nrain,sun,soil,good\n", ["rain", "sun", "soil", "good"]),
        ("May,,June,\nrain,note,rain,note\n", ["May rain", "May note", "June rain", "June note"]),
        ("rain,sun,soil,good\nmm,hours,,\n", ["rain", "sun", "soil", "good"]),
        ("Harvest,,,\nrain,sun,soil,good\n", ["rain", "sun", "soil", "good"]),
        (
            "Q1,Q2,Q3,Q4\nRain?,Sun?,Soil?,Good?\n" + ",".join(['"{""ImportId"":""Q""}"'] * 4) + "\n",
            ["Q1", "Q2", "Q3", "Q4"],
        ),
        ("a,b,c,d\nRain,Sun,Soil,Good\nmm,hours,type,flag\n", ["a", "b", "c", "d"]),
    ],
)
def test_no_header_row_is_data_and_no_name_is_lost(read, header, names):
    table = read(header + ROWS)
    assert (table.names, table.text(names[0], slice(None))) == (names, ["5.1", "9.5", "1.4", "3.3"])


def test_runs_of_spaces_win_over_one_tab(read):
    table = read(
        ' 25.8    2.6   4063\t"model d 0"\n 28.2    3.0   2762\t"model b 1"\n 16.7    8.1   4086\t"model c"\n'
    )
    assert table.frame().iloc[0].tolist() == ["25.8", "2.6", "4063", "model d 0"]
