import sqlite3
from contextlib import closing

import pytest

from tui_nn.settings import Data, InputError
from tui_nn.table import read_table


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "shop #1?.db")) as connection:
        connection.executescript('''
            CREATE TABLE "my ""sales""" (id INTEGER PRIMARY KEY AUTOINCREMENT, amount);
            INSERT INTO "my ""sales""" (amount) VALUES (1.5), (NULL), ('n/a');
            CREATE VIEW large AS SELECT amount FROM "my ""sales""" WHERE id = 1;
            CREATE VIEW endless AS
                WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n;
        ''')
    return path


def test_a_table_or_a_view_is_read_and_the_file_is_left_alone(read, database):
    before = database.read_bytes()
    assert read(database, table='my "sales"').text("amount", slice(None)) == ["1.5", "", "n/a"]
    assert len(read(database, table="LARGE")) == 1
    assert (database.read_bytes(), list(database.parent.iterdir())) == (before, [database])


def test_several_tables_a_wrong_name_and_another_file_are_named(read, saved, database):
    with pytest.raises(InputError, match=r"large, endless\. Name one in data\.table"):
        read(database)
    with pytest.raises(InputError, match="no table 'larg'"):
        read(database, table="larg")
    with pytest.raises(InputError, match="not a readable SQLite file"):
        read(saved("a,b\n1,2\n", "t.sqlite"))


def test_a_view_that_never_ends_can_be_cancelled(database):
    def cancel(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_table(database, Data(table="endless"), on_progress=cancel)
