"""Pictures of every screen and dialog, as PNG files and as contact sheets. It needs Pillow and DejaVu fonts.

    python benchmarks/pictures.py FOLDER                       all of them
    python benchmarks/pictures.py FOLDER --task classes --size 80x24 --look dark --scene results browse
    python benchmarks/pictures.py FOLDER --task number --keys "6 right plus" "5 enter"
    python benchmarks/pictures.py FOLDER --readme docs/app.png
    python benchmarks/pictures.py FOLDER --tutorial docs

The samples are trained once, and kept in FOLDER/projects for the next call.
"""

import argparse
import asyncio
import os
from contextlib import chdir
from itertools import product
from pathlib import Path

from rich.color import ColorSystem
from terminal_image import contact_sheet, draw_cells

from tui_nn.project import Project, copy_sample
from tui_nn.ui.app import Workbench
from tui_nn.ui.state.learning_curve import LearningCurve
from tui_nn.ui.state.messages import StateChanged

TASKS = {"number": "abalone", "classes": "penguins", "sfam": "circle_in_square", "series": "sunspots"}
SAMPLES = TASKS | {"tutorial": "breast_cancer"}
SIZES = ["80x24", "160x48"]
# Each look's theme and colour system. "ascii" is also without colour.
LOOKS = {
    "dark": ("dark", ColorSystem.TRUECOLOR),
    "light": ("light", ColorSystem.TRUECOLOR),
    "ascii": ("terminal", ColorSystem.STANDARD),
    "256": ("dark", ColorSystem.EIGHT_BIT),
    "16": ("terminal", ColorSystem.STANDARD),
}
# The keys that lead to each scene. A word after @ is the name of a view; a task may not have it.
SCENES = {
    "start": "o",
    "configure": "1",
    "advanced": "2",
    "split": "3",
    "training": "4 REPLAY",
    "train": "4",
    "browse": "5",
    "results": "6 @scatter @matrix",
    "series": "7",
    "explain": "8 @importance",
    "runs": "9",
    **{view: f"6 @{view}" for view in ["residuals", "ROC", "precision", "gains", "lift", "calibration"]},
    "threshold": "6 @threshold",
    **{view: f"8 @{view}" for view in ["response", "what-if", "network", "rules"]},
    "row": "5 enter",
    "roles": "1 enter",
    "kinds": "1 c",
    "models": "1 m",
    "presets": "1 r",
    "findings": "1 i",
    "setting": "3 down down down enter",
    "cases": "3 i",
    "log": "4 i",
    "samples": "6 S",
    "report": "6 i",
    "harder": "6 E",
    "export": "6 e",
    "predict": "6 f",
    "validate": "9 c",
    "settings": "9 i",
    "help": "6 question_mark",
    "palette": "6 colon",
    "colours": "1 ctrl+t",
    "quit": "4 REPLAY q",
}
README = [("classes", "1 down"), ("number", "4 REPLAY"), ("number", "6"), ("classes", "6")]
TUTORIAL = {"tutorial-1.png": ["1", "4"], "tutorial-2.png": ["6", "5 f enter"]}
EFFORTS = {"number": 4}  # Enough for a leaderboard with many recipes.
REPLAYED_FRACTION = 0.7
SHEET_PICTURES = {"80x24": 6, "160x48": 2}


def trained(task):
    """The folder of a sample's project, with a finished run and, but for the tutorial, one to compare."""
    folder = Path("projects", SAMPLES[task])
    project = Project.open(folder if folder.exists() else copy_sample(SAMPLES[task]))
    if not project.runs():
        chosen = project.chosen
        effort = {"effort": EFFORTS[task]} if task in EFFORTS else {}
        rivals = [chosen | {"preset": "plain"}] if task in TASKS else []
        for settings in [*rivals, chosen | effort]:
            project.start(settings).train(lambda event: None)
    return folder


async def settle(pilot):
    shell = pilot.app.shell
    await pilot.pause(0)
    await shell.settled()
    while shell.jobs.running or not shell.current:
        await asyncio.sleep(0.02)
        await shell.settled()
    await pilot.pause(0.05)


def replay(shell):
    """Show the run as it was part of the way through its training, from the events that it recorded."""
    trainer = shell.session.trainer
    events = trainer.run.history()
    trainer.learning_curve = LearningCurve(events[: max(int(len(events) * REPLAYED_FRACTION), 1)])
    trainer.live = trainer.training = True
    shell.post(StateChanged())


async def act(pilot, keys):
    """Play a scene's keys. Return False if it names views and the task has none of them."""
    shell, views = pilot.app.shell, []
    for key in keys.split():
        if key == "REPLAY":
            replay(shell)
        elif key.startswith("@"):
            page = shell.pages[shell.current]
            views.append(key[1:] in page.tabs.names)
            if views[-1]:
                await page.choose(key[1:])
        else:
            pilot.app.simulate_key(key)
        await settle(pilot)
    return any(views) or not views


async def photograph(folder, size, look, scenes):
    """An image for each of the scenes that the project has, by name."""
    theme, system = LOOKS[look]
    columns, lines = map(int, size.split("x"))
    os.environ.pop("NO_COLOR", None)
    if look == "ascii":
        os.environ["NO_COLOR"] = "1"
    app, images = Workbench(folder, ascii=look == "ascii"), {}
    app.theme = theme
    async with app.run_test(size=(columns, lines), notifications=True) as pilot:
        await settle(pilot)
        trainer = app.shell.session.trainer
        for name, keys in scenes.items():
            if await act(pilot, keys):
                # Textual has no public way to the cells, other than as SVG.
                with app._context():
                    update = app.screen._compositor.render_update(True, app._background_screens)
                cells = [[segment for strip in line for segment in strip] for line in update.strips]
                images[name] = draw_cells(cells, columns, system)
            while app.screen is not app.shell:
                await act(pilot, "escape")
            if "REPLAY" in keys:
                trainer.training = False
                trainer.follow(trainer.run)
    return images


def make_all(options):
    scenes = {name: SCENES[name] for name in options.scene}
    if options.keys:
        scenes = {keys.replace(" ", "_"): keys for keys in options.keys}
    for size in options.size:
        images = []
        for task, look in product(options.task, options.look):
            for name, image in asyncio.run(photograph(trained(task), size, look, scenes)).items():
                image.save(f"{task}-{name}-{size}-{look}.png", compress_level=1)
                images.append(image)
        count = SHEET_PICTURES.get(size, 1)
        for number, start in enumerate(range(0, len(images), count), 1):
            path = Path(f"sheet-{size}-{number}.png").resolve()
            contact_sheet(images[start : start + count], 2 if count > 2 else 1).save(path, compress_level=1)
            print(path)


def make_readme(path):
    images = [
        asyncio.run(photograph(trained(task), "80x24", "dark", {"": keys}))[""] for task, keys in README
    ]
    contact_sheet(images, 2).save(path, optimize=True)


def make_tutorial(folder):
    for name, scenes in TUTORIAL.items():
        images = asyncio.run(photograph(trained("tutorial"), "80x24", "dark", dict(enumerate(scenes))))
        contact_sheet(list(images.values()), 2).save(folder / name, optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--task", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--size", nargs="+", default=SIZES)
    parser.add_argument("--look", nargs="+", choices=LOOKS, default=["dark", "light", "ascii"])
    parser.add_argument("--scene", nargs="+", choices=SCENES, default=list(SCENES), metavar="SCENE")
    parser.add_argument("--keys", nargs="+", help="scenes of your own, each as the names of its keys")
    parser.add_argument("--readme", type=lambda name: Path(name).resolve(), help="make only this strip")
    parser.add_argument("--tutorial", type=lambda name: Path(name).resolve(), help="make only its pictures")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with chdir(options.folder):
        os.environ["XDG_STATE_HOME"] = str(Path("state").resolve())
        if options.readme:
            make_readme(options.readme)
        elif options.tutorial:
            make_tutorial(options.tutorial)
        else:
            make_all(options)


if __name__ == "__main__":
    main()
