import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tui_nn
from tui_nn.project import Project, copy_sample, recent_projects
from tui_nn.settings import InputError
from tui_nn.table import prepare, read_table


def trained(project, chosen, **options):
    run = project.start(chosen, **options)
    assert run.train(lambda event: None)
    return run


def test_opening_writes_nothing(homes):
    assert Project.open(homes).folder == Path("projects/homes")
    assert list(Path().iterdir()) == [homes]


def test_project_file_holds_the_choices_and_a_relative_path(homes, quick):
    trained(Project.open(homes), quick)
    for way_in in (homes, "homes", "projects/homes", "projects/homes/project.toml"):
        assert Project.open(Path(way_in)).chosen == quick | {"data.path": "../../homes.csv"}


def test_unchanged_settings_keep_their_comments(homes, quick):
    Project.open(homes).save(quick)
    file = Path("projects/homes/project.toml")
    file.write_text(text := f"# For the spring sale\n{file.read_text()}")
    trained(project := Project.open(homes), project.chosen)
    assert file.read_text() == text


def test_another_file_of_the_same_name_gets_its_own_project(homes, quick):
    Project.open(homes).save(quick)
    Path("north").mkdir()
    other = Project.open(Path(shutil.copy(homes, "north")))
    assert (other.folder, other.chosen) == (Path("projects/homes-2"), {"data.path": "../../north/homes.csv"})


def test_a_folder_of_the_users_own_is_not_taken_for_a_project(homes):
    Path("projects/homes").mkdir(parents=True)
    Path("projects/homes/plan.txt").touch()
    assert Project.open(homes).folder == Path("projects/homes-2")


def test_a_project_moves_with_its_table(homes, quick):
    trained(Project.open(homes), quick)
    Path("elsewhere").mkdir()
    for name in ("projects", homes):
        shutil.move(name, "elsewhere")
    assert len(Project.open(Path("elsewhere/projects/homes")).run().table()) == 200


@pytest.mark.parametrize("fault", [{"data.targets": ["prize"]}, {"model": "sfam"}])
def test_a_refused_start_changes_nothing(homes, quick, fault):
    with pytest.raises(InputError):
        Project.open(homes).start(quick | fault)
    assert not Path("projects").exists()

    trained(Project.open(homes), quick)
    before = {file: file.read_bytes() for file in Path().rglob("*.*")}
    with pytest.raises(InputError):
        Project.open(homes).start(quick | fault)
    assert {file: file.read_bytes() for file in Path().rglob("*.*")} == before


def test_the_default_run_is_the_pinned_one_else_the_newest_finished(homes, quick):
    project = Project.open(homes)
    trained(project, quick), trained(project, quick), project.start(quick)
    assert project.run().number == 2
    project.pin(1)
    assert Project.open(homes).run().number == 1
    project.pin(None)
    assert project.run().number == 2
    with pytest.raises(InputError, match="no results yet"):
        project.pin(3)
    with pytest.raises(InputError, match="no run 9"):
        project.run(9)


def test_trainings_that_start_together_get_a_run_each(homes, quick):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda seed: trained(Project.open(homes), quick | {"seed": seed}), range(4)))
    runs = Project.open(homes).runs()
    assert [run.number for run in runs] == [1, 2, 3, 4]
    assert sorted(run.chosen["seed"] for run in runs) == [0, 1, 2, 3]
    assert all(run.model().settings.seed == run.chosen["seed"] for run in runs)


def test_a_dataset_from_before_the_file_changed_is_not_used(homes, quick):
    project = Project.open(homes)
    settings = project.start(quick).settings
    stale = prepare(read_table(homes, settings.data), settings)
    homes.write_text("".join(homes.read_text().splitlines(keepends=True)[:101]))
    assert trained(project, quick, dataset=stale).report["rows"]["train"] == 80


def test_a_changed_table_is_named_and_old_results_still_open(homes, quick):
    project = Project.open(homes)
    run = trained(project, quick)
    homes.write_text(homes.read_text().replace("Ely", "Eye"))
    with pytest.raises(InputError, match=r"homes\.csv has changed since run 1"):
        run.table()
    with pytest.raises(InputError, match="not the table that run 1 was trained on"):
        project.start(quick, from_run=1)
    assert len(run.results().actual["price"]) == len(run.model().predict(homes)) == 200


def test_a_moved_table_is_found_where_the_project_now_says(homes, quick):
    project = Project.open(homes)
    run = trained(project, quick)
    homes.rename("houses.csv")
    with pytest.raises(InputError, match=r"has moved since run 1\. Set data\.path"):
        run.table()
    project.save(quick | {"data.path": "../../houses.csv"})
    assert len(run.table()) == 200


def test_a_sample_is_copied_once_with_its_table(homes):
    project = Project.open(copy_sample("penguins"))
    assert project.data_path == Path("projects/penguins/penguins.csv").resolve()
    project.save(project.chosen | {"seed": 7})
    assert Project.open(copy_sample("penguins")).chosen["seed"] == 7


def test_a_sample_leaves_a_project_of_the_same_name_alone(homes, quick):
    Project.open(homes.rename("penguins.csv")).save(quick)
    assert copy_sample("penguins") == Path("projects/penguins-2")


def test_recent_projects_are_newest_first_and_still_there(homes, quick):
    for name in "abca":
        Project.open(homes, Path(name)).save(quick)
    shutil.rmtree("c")
    assert [folder.name for folder in recent_projects()[:2]] == ["a", "b"]


def test_a_run_starts_where_a_folder_with_an_open_file_cannot_be_renamed(homes, quick, monkeypatch):
    opened, open_file, rename = [], Path.open, Path.rename

    def noted(path, *arguments, **options):
        opened.append((path, open_file(path, *arguments, **options)))
        return opened[-1][1]

    def as_on_windows(folder, target):
        if any(folder in path.parents and not file.closed for path, file in opened):
            raise PermissionError(13, "Permission denied")
        return rename(folder, target)

    monkeypatch.setattr(Path, "open", noted)
    monkeypatch.setattr(Path, "rename", as_on_windows)
    run = Project.open(homes).start(quick)
    assert run.status == "running"
    assert run.train(lambda event: None)


def test_a_table_that_grows_while_it_is_read_gives_a_run_that_resumes(homes, quick):
    def append(share):
        with homes.open("a") as file:
            file.write("50,5,Ely,no,90\n")

    project = Project.open(homes)
    project.start(quick, on_progress=append)
    assert project.run(1).train(lambda event: None)
    assert len(project.run(1).table()) == 200


@pytest.mark.parametrize("folder", [[], ["--project", "."]])
def test_a_name_that_starts_with_a_tilde_is_a_name(homes, command, folder):
    homes.rename("~data.csv")
    command("train", "~data.csv", "--preset=plain", "--set=stopping.max_epochs=2", *folder)
    project = folder[-1] if folder else "~data.csv"
    command("train", project, "--set", "data.path=~data.csv")
    command("explain", project)
    assert len(command("predict", project, "~data.csv").out.splitlines()) == 201
    assert "no file or project" in command("train", "~other.csv", status=2).err


def test_loading_a_sample_makes_no_project(homes):
    with pytest.raises(InputError, match="The sample abalone has no run yet"):
        tui_nn.load("abalone")
    assert list(Path().iterdir()) == [homes]
    trained(Project.open(Path("penguins")), {"data.targets": ["species"], "preset": "plain"})
    assert tui_nn.load("penguins").members == 1


def test_the_command_resumes_and_refits_after_rows_were_appended(homes, quick, command):
    Project.open(homes).start(quick)
    homes.write_text(homes.read_text() + "50,5,Ely,no,90\n")
    assert "The table changed during run 1" in command("train", homes, "--resume", "--final").err
    assert Project.open(homes).run(2).report["rows"]["train"] == 200
