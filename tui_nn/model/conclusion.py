"""From trained members to a model: weigh the recipes, correct, calibrate, and set the intervals."""

from dataclasses import replace

import numpy as np

from tui_nn.engine.sfam import conflicts
from tui_nn.model import correction
from tui_nn.model.blending import calibrating_power, recipe_shares
from tui_nn.model.combiner import Combiner
from tui_nn.model.estimates import Estimates
from tui_nn.model.held_back import HeldBack
from tui_nn.model.intervals import Intervals
from tui_nn.model.material import Material
from tui_nn.model.model import Lineage, Model
from tui_nn.model.report import report
from tui_nn.model.results import Results
from tui_nn.model.stage import Stage
from tui_nn.settings import Chosen, Settings, with_values
from tui_nn.table import NumberTarget


def conclude(stage: Stage, material: Material, settings: Settings, found: Chosen) -> tuple[Model, Results]:
    rows, dataset = material.rows, material.dataset
    teams = [HeldBack.of(team, rows) for team in stage.teams]
    checked = np.flatnonzero(np.all([team.covered for team in teams], axis=0))
    shares = np.full(len(teams), 1 / len(teams))
    if len(checked) and len(teams) > 1:
        shares = recipe_shares([team.mean[checked] for team in teams], rows.y[checked], rows.weights[checked])
    held = HeldBack.blend(teams, shares)
    judge = Judge(material, checked, held.voters[:, checked], held.mean[checked])

    model = _assembled(stage, material, settings, found, shares)
    model, own_place = judge.corrected(model)
    model = judge.with_intervals(judge.calibrated(model))

    results = Results(
        dataset.samples,
        {target.name: target.actual(dataset.values) for target in model.encoder.targets},
        model.estimate(dataset.values, own_place),
        dataset.order,
    )
    if len(checked) and not len(dataset.samples["validation"]):
        results.held_back, results.held_back_rows = judge.estimates(model), material.places[checked]
    if settings.model == "sfam":
        results.conflicts = material.places[rows.trained][
            conflicts(rows.x[rows.trained], rows.labels[rows.trained])
        ]
    model.report.update(report(model, results, stage, material))
    results.report = model.report
    return model, results


def _assembled(
    stage: Stage, material: Material, settings: Settings, found: Chosen, shares: np.ndarray
) -> Model:
    sizes = [sum(len(group.members) for group in team) for team in stage.teams]
    recipes = [recipe for recipe, team in zip(stage.recipes, stage.teams, strict=True) for _ in team]
    known = material.dataset.values.take(material.dataset.samples["train"])
    return Model(
        # A model that is sent elsewhere should not tell where its data lay.
        with_values(settings, {"data.path": "", "cluster": ""}),
        material.encoder,
        [group.kept() for group in stage.groups],
        Combiner(np.repeat(shares / sizes, sizes), settings.ensemble.decision, settings.decision.costs),
        Lineage(found, recipes, [group.members for group in stage.groups]),
        {
            target.name: float(actual.mean() if target.kind == "number" else np.bincount(actual).argmax())
            for target in material.encoder.targets
            for actual in [target.actual(known)]
        },
        material.encoder.fingerprint(known),
    )


class Judge:
    """Makes the model's last choices, on predictions for rows that their members did not learn from."""

    def __init__(self, material: Material, checked: np.ndarray, voters: np.ndarray, mean: np.ndarray) -> None:
        rows = material.rows
        self.material, self.places, self.voters, self.mean = material, material.places[checked], voters, mean
        self.x, self.y, self.weights = rows.x[checked], rows.y[checked], rows.weights[checked]
        self.values = material.dataset.outcomes(self.places)
        self.correction: np.ndarray | None = None

    def estimates(self, model: Model) -> Estimates:
        return model.combiner.estimates(
            model.encoder, self.values, self.x, self.voters, self.mean, self.correction
        )

    def corrected(self, model: Model) -> tuple[Model, np.ndarray | None]:
        """The model with its memory, and each table row's own place in that memory, or −1."""
        wanted, material = model.settings.ensemble.correction, self.material
        if wanted == "off" or (wanted == "auto" and not len(self.y)):
            return model, None
        count = len(material.dataset.samples["train"])
        kept = np.arange(0, count, -(-count // correction.MOST_ROWS))
        memory = correction.memory_of(model, material.rows.x[kept], material.rows.y[kept])
        own_place = np.full(len(material.dataset.values), -1)
        own_place[material.places[kept]] = np.arange(len(kept))
        shift = correction.corrections(model, memory, self.x, own_place[self.places])
        misses = self.y - self.mean
        if (
            wanted == "auto"
            and np.square(misses - shift).sum() >= correction.CLEARLY * np.square(misses).sum()
        ):
            return model, None
        self.correction = shift
        return replace(model, combiner=replace(model.combiner, memory=memory)), own_place

    def calibrated(self, model: Model) -> Model:
        if not len(self.y):
            return model
        calibration, mean = {}, self.mean if self.correction is None else self.mean + self.correction
        for target, head in zip(model.encoder.targets, self.material.rows.heads, strict=True):
            if isinstance(target, NumberTarget):
                if target.logged:
                    predicted = target.decode(mean[:, head.start], self.values).mean()
                    calibration[target.name] = (
                        float(target.actual(self.values).mean() / predicted) if predicted > 0 else 1.0
                    )
            elif model.settings.ensemble.calibrate and model.settings.model == "mlp":
                own = np.s_[:, head.columns]
                calibration[target.name] = calibrating_power(mean[own], self.y[own], self.weights)
        return replace(model, combiner=replace(model.combiner, calibration=calibration))

    def with_intervals(self, model: Model) -> Model:
        numbers = [target for target in model.encoder.targets if isinstance(target, NumberTarget)]
        if not (numbers and len(self.y)):
            return model
        estimates, level = self.estimates(model), model.settings.decision.interval
        fitted = {
            target.name: Intervals.fit(
                self.x, estimates[target.name].predicted, target.actual(self.values), level
            )
            for target in numbers
        }
        intervals = {name: found for name, found in fitted.items() if found}
        return replace(model, combiner=replace(model.combiner, intervals=intervals))
