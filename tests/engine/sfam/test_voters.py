import numpy as np
import pytest

from tui_nn.engine.sfam.overlap import complement_code, overlaps
from tui_nn.engine.sfam.voters import Voters, conflicts
from tui_nn.settings import Sfam


class Textbook:
    """SFAM one row and one node at a time."""

    def __init__(self, rho, alpha, beta, epsilon):
        self.rho, self.alpha, self.beta, self.epsilon = rho, alpha, beta, epsilon
        self.weights, self.labels = [], []

    def by_falling_choice(self, coded):
        choices = [np.minimum(coded, w).sum() / (self.alpha + w.sum()) for w in self.weights]
        return sorted(range(len(choices)), key=lambda j: -choices[j])

    def classify(self, a):
        order = self.by_falling_choice(np.r_[a, 1 - a])
        return self.labels[order[0]] if order else None

    def learn(self, a, label):
        """Whether anything changed."""
        coded, rho = np.r_[a, 1 - a], self.rho
        for j in self.by_falling_choice(coded):
            w = self.weights[j]
            match = np.minimum(coded, w).sum() / len(a)
            if match < rho:
                continue
            if self.labels[j] == label:
                self.weights[j] = self.beta * np.minimum(coded, w) + (1 - self.beta) * w
                return bool((self.weights[j] != w).any())
            rho = max(rho, match + self.epsilon)
        self.weights.append(coded)
        self.labels.append(label)
        return True


def noisy_rows(rows, steps, seed=0):
    """Feature i takes steps[i] + 1 values. With powers of two, the textbook's own sums are exact too."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, np.add(steps, 1), (rows, len(steps))) / steps
    return x, (3 * x[:, :2].mean(axis=1) + rng.normal(0, 0.2, rows)).clip(0, 2).astype(int)


def cycles_to_converge(voters, x, labels, most=30):
    for cycle in range(1, most):
        if not voters.learn(x, labels, [np.arange(len(x))])[1].any():
            return cycle
    return None


@pytest.mark.parametrize("steps", [[4, 4, 2, 1], [4096] * 4, [4096, 64, 8, 1], [64, 64] + [1] * 510])
@pytest.mark.parametrize(
    "settings", [(0, 0.001, 1, 0), (0.75, 1, 1, 1 / 1024), (0.875, 0.125, 1, -1 / 16), (0.5, 1, 1, -1 / 1024)]
)
def test_every_choice_is_the_textbook_s(steps, settings):
    rows = 230 if len(steps) == 4 else 40
    x, labels = noisy_rows(rows + 50, steps)
    voters, textbook = Voters.start(1, len(steps), *settings), Textbook(*settings)
    for _ in range(2):
        missed = changed = 0
        for a, label in zip(x[:rows], labels, strict=False):
            missed += textbook.classify(a) != label
            changed += textbook.learn(a, label)
        assert np.ravel(voters.learn(x, labels, [np.arange(rows)])).tolist() == [missed, changed]
    assert np.array_equal(voters.weights[0].T, textbook.weights)
    assert voters.labels[0].tolist() == textbook.labels
    assert voters.classify(x)[0].tolist() == [textbook.classify(a) for a in x]


@pytest.mark.parametrize("features", [1, 2, 3, 16, 17, 256, 300])
def test_overlaps_are_exact_even_between_far_corners(features):
    rng = np.random.default_rng(features)
    near_0, near_1, anywhere = rng.random((3, 30, features)) * [[[0.1]], [[-0.1]], [[1]]] % 1
    coded = complement_code(np.vstack([near_0, near_1, anywhere]))
    w = np.minimum(coded, np.roll(coded, 1, axis=0)).T
    assert np.array_equal(overlaps(coded, w), np.minimum(coded[:, :, None], w).sum(axis=1, dtype=float))


def test_slow_learning_on_any_numbers_follows_the_textbook_and_converges():
    x = np.random.default_rng(1).random((150, 3))
    labels = (x[:, 0] > x[:, 1]).astype(int)
    settings = (0.6, 0.1, 0.5, 0.001)
    voters, textbook = Voters.start(1, 3, *settings), Textbook(*settings)
    voters.learn(x, labels, [np.arange(150)])
    for a, label in zip(x, labels, strict=True):
        textbook.learn(a, label)
    np.testing.assert_allclose(voters.weights[0].T, textbook.weights, atol=1e-5)
    assert cycles_to_converge(voters, x, labels, most=100)


def test_cutting_a_cycle_or_regrouping_voters_changes_no_bit():
    rng = np.random.default_rng(2)
    x, labels = rng.random((500, 5), np.float32), rng.integers(0, 3, 500)
    orders = [rng.permutation(500) for _ in range(2)]
    together = Voters.start(2, 5, 0.5, 0.1, 0.7, 0)
    together.learn(x, labels, orders)
    for member, order in enumerate(orders):
        alone = Voters.start(1, 5, 0.5, 0.1, 0.7, 0)
        for part in np.split(order, [1, 1, 9, 310]):
            alone.learn(x, labels, [part])
        assert np.array_equal(alone.weights[0], together.weights[member])
    assert not np.array_equal(*together.classify(rng.random((50, 5))))


def test_a_row_is_classified_alike_alone_and_among_others():
    rng = np.random.default_rng(3)
    x, labels = (rng.integers(0, 31, (700, 3)) / 30).astype(np.float32), rng.integers(0, 4, 700)
    voters = Voters.start(1, 3, 0, 0.001, 1, 0)
    voters.learn(x, labels, [np.arange(200)])
    assert voters.classify(x)[0].tolist() == [voters.classify(row[None]).item() for row in x]


def test_the_default_converges_on_conflicting_rows_and_a_positive_epsilon_does_not():
    x, labels = noisy_rows(120, [3, 3])
    assert len(conflicts(x, labels)) > 20
    assert cycles_to_converge(Voters.start(1, 2, 0, 0.001, 1, Sfam().match_epsilon), x, labels)
    assert not cycles_to_converge(Voters.start(1, 2, 0, 0.001, 1, 0.001), x, labels)


@pytest.mark.parametrize("epsilon", [0, -0.001, -0.05])
def test_training_converges_where_matches_tie_with_the_vigilance(epsilon):
    x, labels = noisy_rows(600, [10] * 5)
    assert cycles_to_converge(Voters.start(1, 5, 0.9, 1, 1, epsilon), x, labels)


def test_conflicts_are_all_the_equal_rows_whose_classes_differ():
    x = np.array([[0, 1], [0.5, 0], [-0.0, 1], [0.5, 0], [0, 1], [1, 1]])
    assert conflicts(x, np.array([0, 1, 1, 1, 0, 0])).tolist() == [0, 2, 4]


def test_a_node_is_the_box_around_its_rows_and_inputs_are_clipped():
    voters = Voters.start(1, 2, 0, 0.001, 1, 0)
    voters.learn(np.array([[0.25, 7], [0.5, 0.75]]), np.array([3, 3]), [np.arange(2)])
    assert [part.tolist() for part in voters.boxes(0)] == [[[0.25, 0.75]], [[0.5, 1]], [3]]
