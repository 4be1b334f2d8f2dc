from dataclasses import replace

from tui_nn.training import TrainingEvent
from tui_nn.ui.state.learning_curve import LearningCurve


def test_a_learning_curve_drops_what_a_resume_repeats_and_restarts_with_a_stage():
    def event(*epochs, stage="train"):
        blank = TrainingEvent(*[None] * len(TrainingEvent.__dataclass_fields__))
        points = [[epoch, 1, None, 1, 1, None] for epoch in epochs]
        return replace(blank, stage=stage, epoch=epochs[-1], points=points, log=[])

    learning_curve = LearningCurve([event(1, 2), event(3, 4, 5), event(3, 4)])
    assert learning_curve.points[:, 0].tolist() == [1, 2, 3, 4]
    learning_curve.add(event(9, stage="prune"))
    assert learning_curve.points[:, 0].tolist() == [9]
    assert (learning_curve.shown[0].stage, len(learning_curve.shown[1])) == ("train", 4)
