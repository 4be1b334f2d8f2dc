"""A project folder and its runs: create, lock, checkpoint, resume, hand over, follow."""

from tui_nn.project.consent import allow_cluster, allowed_cluster, is_allowed
from tui_nn.project.files import check_output
from tui_nn.project.locations import copy_sample, recent_projects
from tui_nn.project.predict import Predicted, predict_file
from tui_nn.project.project import Project
from tui_nn.project.runs.run import Run
from tui_nn.project.runs.summary import Summary, mismatches, summarize
from tui_nn.project.runs.terminal import outlive_terminal

__all__ = [
    "Predicted",
    "Project",
    "Run",
    "Summary",
    "allow_cluster",
    "allowed_cluster",
    "check_output",
    "copy_sample",
    "is_allowed",
    "mismatches",
    "outlive_terminal",
    "predict_file",
    "recent_projects",
    "summarize",
]
