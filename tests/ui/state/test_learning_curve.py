from dataclasses import replace

from tui_nn.model import Progress
from tui_nn.ui.state.learning_curve import Course


def test_a_course_drops_what_a_resume_repeats_and_restarts_with_a_stage():
    def event(*epochs, stage="train"):
        blank = Progress(*[None] * len(Progress.__dataclass_fields__))
        points = [[epoch, 1, None, 1, 1, None] for epoch in epochs]
        return replace(blank, stage=stage, epoch=epochs[-1], points=points, log=[])

    course = Course([event(1, 2), event(3, 4, 5), event(3, 4)])
    assert course.points[:, 0].tolist() == [1, 2, 3, 4]
    course.add(event(9, stage="prune"))
    assert course.points[:, 0].tolist() == [9]
    assert (course.shown[0].stage, len(course.shown[1])) == ("train", 4)
