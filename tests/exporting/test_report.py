from pathlib import Path

import pandas as pd


def test_the_first_page_answers_a_manager_s_questions(homes, command):
    settings = ["decision.costs.yes=3", "data.ignore=price", "stopping.max_epochs=10"]
    command("train", homes, "--target", "sold", *(f"--set={each}" for each in settings))
    command("report", "projects/homes", "-o", "report.html")
    first, detail = Path("report.html").read_text(encoding="utf-8").split('<h1 class="detail">')
    assert "predicts sold, which is no or yes, from 3 inputs" in first
    assert "On 40 rows that it did not learn from" in first
    assert first.index(">age<") < first.index(">town<")
    assert "says yes when the probability for that is above 25.0%" in first
    assert "Only 40 rows were scored" in first
    assert "× this network" in detail

    homes.unlink()
    command("report", "projects/homes", "-o", "later.html")
    assert "On 40 rows" in Path("later.html").read_text(encoding="utf-8")


def test_the_training_table_is_written_with_each_row_s_sample(homes, command):
    command(
        "train", homes, "--target", "price", "--set=data.exclude_rows=1-10", "--set=stopping.max_epochs=2"
    )
    command("export", "projects/homes", "--table", "-o", "rows.csv")
    rows = pd.read_csv("rows.csv")
    assert rows.drop(columns="sample").equals(pd.read_csv(homes))
    assert rows["sample"].value_counts().to_dict() == {"train": 152, "test": 38, "excluded": 10}
