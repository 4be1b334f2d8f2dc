"""The command and the app on a real pseudo-terminal."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import termios
from contextlib import suppress

import pytest
from pandas.testing import assert_frame_equal

import tui_nn
from tui_nn.project import Project
from tui_nn.training import Control

# Tests that run in the background inherit an ignored SIGINT, which no login does.
LOG_IN = """
import os, signal
os.login_tty(os.dup(0))
signal.signal(signal.SIGINT, signal.default_int_handler)
from tui_nn.cli import main
main()
"""
CTRL_C = "\x03"
PAGE_DOWN = "\x1b[6~"
LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"


class Terminal:
    def __init__(self, arguments, until):
        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        environment = os.environ | {"TERM": "xterm"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", LOG_IN, *arguments], stdin=slave, env=environment
        )
        os.close(slave)
        self.shown, self.until = b"", until

    def wait(self, condition):
        """Reads meanwhile, as a terminal does."""
        return self.until(lambda: self._read() or condition())

    def wait_to_show(self, text):
        self.wait(lambda: text.encode() in self.shown)

    def press(self, keys):
        os.write(self.master, keys.encode())

    def hang_up(self):
        os.close(self.master)
        self.master = None

    def exit_status(self):
        self.wait(lambda: self.process.poll() is not None)
        self._read()
        return self.process.returncode

    def _read(self):
        with suppress(OSError):
            while self.master and select.select([self.master], [], [], 0)[0]:
                self.shown += (text := os.read(self.master, 65536))
                if not text:
                    return


@pytest.fixture
def project(homes, quick):
    """It trains until it is told to end."""
    project = Project.open(homes)
    project.save(quick | {"stopping.max_epochs": "off"})
    yield project
    for run in project.runs():
        run.send(Control("stop"))


@pytest.fixture
def terminal(until):
    opened = []
    yield lambda *arguments: opened.append(Terminal(arguments, until)) or opened[-1]
    for each in opened:
        each.process.kill()
        each.process.wait()
        if each.master:
            each.hang_up()


def training(terminal, project):
    return terminal.wait(lambda: (runs := project.runs()) and runs[-1].history() and runs[-1])


def start_in_the_app(terminal, project):
    app = terminal("homes.csv")
    app.wait_to_show("price")
    app.press("t")
    return app, training(app, project)


def goes_on(run, until):
    """The run was never let go, and another process adds to it."""
    assert run.status == "running"
    until(lambda: "Resuming" in (run.folder / "detached.log").read_text())
    since = run.history()[-1:]
    until(lambda: run.history()[-1:] not in ([], since))


def test_the_command_outlives_a_hang_up(terminal, project, until, command):
    shell = terminal("train", "homes.csv")
    run = training(shell, project)
    shell.hang_up()
    assert shell.exit_status() == 128 + signal.SIGHUP
    goes_on(run, until)
    assert "Run 1 is finished" in command("stop", "homes.csv", "--finish").err


def test_after_a_hang_up_the_run_finishes_by_itself_with_the_same_bits(terminal, project, until, homes):
    shell = terminal("train", "homes.csv", "--set", "stopping.max_epochs=100", "--final")
    run = training(shell, project)
    shell.hang_up()
    until(lambda: [run.status for run in project.runs()] == ["finished", "finished"])
    assert project.run(2).final
    expected = tui_nn.train(homes, settings=run.chosen).predict(homes)
    assert_frame_equal(run.model().predict(homes), expected, check_exact=True)


def test_ctrl_c_keeps_the_best_model_so_far(terminal, project):
    shell = terminal("train", "homes.csv")
    run = training(shell, project)
    shell.wait_to_show("best error")
    shell.press(CTRL_C)
    assert shell.exit_status() == 130
    assert run.report["training"]["stopped_by"] == "user"
    assert b"Actual RMS" in shell.shown


def test_a_request_to_terminate_pauses(terminal, project):
    shell = terminal("train", "homes.csv")
    run = training(shell, project)
    shell.process.terminate()
    assert shell.exit_status() == 130
    assert run.status == "paused"
    assert b"tui-nn train projects/homes --resume" in shell.shown


def test_the_command_detaches_and_attaches(terminal, project, until):
    assert terminal("train", "homes.csv", "--detach").exit_status() == 0
    goes_on(run := project.run(1), until)

    leaver, stayer = (terminal("train", "homes.csv", "--resume") for _ in range(2))
    for follower in (leaver, stayer):
        follower.wait_to_show("best error")
    leaver.press(CTRL_C)
    assert (leaver.exit_status(), run.status) == (130, "running")
    run.send(Control("finish"))
    assert stayer.exit_status() == 0
    assert b"Actual RMS" in stayer.shown


def test_the_app_outlives_a_hang_up_and_another_attaches(terminal, project, until):
    app, run = start_in_the_app(terminal, project)
    app.hang_up()
    app.exit_status()
    goes_on(run, until)

    again = terminal("homes.csv")
    again.wait_to_show("detached")
    again.press("4f")
    again.wait(lambda: run.status == "finished")
    assert run.report["training"]["stopped_by"] == "user"


def test_the_app_offers_to_detach_when_it_quits(terminal, project, until):
    app, run = start_in_the_app(terminal, project)
    app.press("q")
    app.wait_to_show("Detach")
    app.press("\r")
    assert app.exit_status() == 0
    goes_on(run, until)


def test_ctrl_c_in_the_app_keeps_the_best_model_so_far(terminal, project):
    app, run = start_in_the_app(terminal, project)
    app.press(CTRL_C)
    app.wait(lambda: run.status == "finished")
    assert run.report["training"]["stopped_by"] == "user"


@pytest.mark.parametrize("keys", ["", "?"])
def test_a_request_to_terminate_the_app_pauses_and_restores_the_terminal(terminal, project, keys):
    app, run = start_in_the_app(terminal, project)
    app.press(keys)
    cooked = termios.ECHO | termios.ICANON
    assert not termios.tcgetattr(app.master)[3] & cooked
    app.process.terminate()
    assert app.exit_status() == 128 + signal.SIGTERM
    assert run.status == "paused"
    assert (run.folder / "checkpoint.npz").is_file()
    assert termios.tcgetattr(app.master)[3] & cooked == cooked
    assert b"Run 1 is paused." in app.shown.partition(LEAVE_ALTERNATE_SCREEN)[2]


def test_keys_in_one_write_reach_the_palette_in_order(terminal, project):
    app = terminal("homes.csv")
    app.wait_to_show("price")
    app.press(f":{PAGE_DOWN}Go to Split\r\r")
    # Only the chosen tab has its digit and its name in one style.
    app.wait(lambda: re.search("[³3]Split", app.shown.decode(errors="ignore")))
    app.process.terminate()
    assert app.exit_status() == 128 + signal.SIGTERM
    assert b"Traceback" not in app.shown


def test_an_idle_app_just_exits(terminal, project):
    app = terminal("homes.csv")
    app.wait_to_show("price")
    app.hang_up()
    app.exit_status()
    assert project.runs() == []


def piped(*arguments, **streams):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-m", "tui_nn", *arguments], **pipes | streams)


def test_without_a_terminal_the_app_says_to_use_train(homes):
    process = piped("homes.csv")
    assert b"tui-nn train" in process.communicate()[1]
    assert process.returncode == 2


def test_closed_pipes_are_no_error(project):
    training = piped("train", "homes.csv", "--set", "stopping.max_epochs=3", "--json")
    training.stderr.close()
    assert json.load(training.stdout)["training"]["epochs"] == 3
    assert training.wait() == 0

    for arguments in (["predict", "homes.csv", "homes.csv"], ["report", "homes.csv"]):
        process = piped(*arguments)
        process.stdout.close()
        assert process.stderr.read() == b"Using run 1 of projects/homes.\n"
        assert process.wait() == 0


def test_help_imports_nothing_heavy():
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tui_nn", "--help"],
        capture_output=True,
        text=True,
        check=True,
    ).stderr.split()
    assert "typer" in imported
    assert not {"numpy", "pandas", "pydantic", "textual"} & set(imported)
