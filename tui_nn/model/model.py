"""The trained model, as users and their files hold it."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model.lineage import Lineage, checksum_of
from tui_nn.model.notebook import summary_html
from tui_nn.model.predictions import with_typed_labels
from tui_nn.model.predictor import Predictor
from tui_nn.model.sources import Data, as_source
from tui_nn.model.storage import archive, integrity
from tui_nn.model.summary import TrainingSummary
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.records import stored
from tui_nn.settings import InputError, nearest
from tui_nn.table import CategoryInput, ClassTarget, Table, Target, new_totals

REPORT_SECTIONS = ("rows", "inputs", "ignored", "training", "targets")


@stored("Model", baselines="rivals")
@dataclass(frozen=True, repr=False)
class Model(Predictor):
    """An ensemble that predicts one or more columns of a table from the others.

    Get one from `tui_nn.train` or `tui_nn.load`. It never changes: training further or remembering rows
    gives a new one. `report` holds its scores, as in report.json, and `settings` every setting as run.

    After a split by time or by subject, it holds a `refit` on all the labelled rows. `predict` uses that,
    while scores and explanations are those of the model itself, which has test rows.
    """

    lineage: Lineage
    fingerprint: np.ndarray  # A hash of each training row, to recognise it in another file.
    report: dict[str, Any]
    refit: "Model | None" = None
    subject: str = ""  # If the refit is only for known subjects, the column that names them.
    checksum: str = ""  # Of the training rows. It stays when the fingerprint is left out.
    summary: TrainingSummary | None = None  # Models from before format 3 have none.

    def __repr__(self) -> str:
        targets = ", ".join(target.name for target in self.encoder.targets)
        return f"<tui-nn model: {self.settings.model.upper()} ×{self.members} for {targets}>"

    def _repr_html_(self) -> str:
        return summary_html(repr(self).strip("<>"), self.report)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        """Read a model file. Raises `InputError` if it is missing, damaged or from a newer release."""
        return archive.load(cls, Path(path), "model", integrity.check_models)

    def has_whole_history(self) -> bool:
        """Whether the report has all its sections, and the lineage a recipe for each stack."""
        has_sections = all(isinstance(self.report.get(key), dict) for key in REPORT_SECTIONS)
        return has_sections and len(self.lineage.recipes) == len(self.stacks)

    def save(self, path: str | PathLike[str], on_progress: OnProgress = no_progress) -> None:
        """Write a model file. It leaves out the fingerprint, which would tell who was trained on."""
        archive.save(self._without_fingerprint(), Path(path), on_progress)

    def predict(self, source: Data | Table, on_progress: OnProgress = no_progress) -> pd.DataFrame:
        """Predict the rows of a frame, a file, a dict or a list of dicts.

        For each target T, the result has T_predicted; then T_low and T_high for a number, or T_p_<class>,
        T_mv and T_mv95 for classes. `unfamiliar` names the inputs that lie outside what training saw. Classes
        have the labels' own type, and a frame's index is kept.
        """
        predictor = self.predictors[-1]
        source = source if isinstance(source, Table) else as_source(source)
        frame = self.predict_text(predictor.table(source), on_progress)
        for target in predictor.encoder.targets:
            if isinstance(target, ClassTarget):
                frame = with_typed_labels(frame, target)
        return frame.set_axis(source.index) if isinstance(source, pd.DataFrame) else frame

    def predict_proba(self, source: Data | Table, target: str | None = None) -> pd.DataFrame:
        """Each row's probabilities, in a column for each class. With several class targets, name one."""
        found = self._class_target(target)
        columns = [f"{found.name}_p_{name}" for name in found.classes]
        return self.predict(source)[columns].set_axis(found.labels, axis=1)

    @property
    def classes(self) -> list[Any]:
        """The labels of the one class target, in the order of `predict_proba`."""
        return self._class_target(None).labels

    def predict_text(self, table: Table, on_progress: OnProgress = no_progress) -> pd.DataFrame:
        """As `predict`, with each class spelt as in the training table. A row of totals gets blanks."""
        frame = self._routed_predictions(table, on_progress)
        if (
            self.settings.data.skip_totals
            and (totals := new_totals(table, self.predictors[-1].encoder)).any()
        ):
            frame = frame.mask(pd.Series(totals), axis=0).fillna({"unfamiliar": ""})
        return frame

    def _routed_predictions(self, table: Table, on_progress: OnProgress) -> pd.DataFrame:
        """Predict by the refit if there is one, except for new subjects' rows, which this model predicts."""
        predictor, subjects = self.predictors[-1], self.known_subjects
        if not subjects:
            return predictor.prediction_frame(table, on_progress)
        is_known = subjects.named_levels[subjects.codes(predictor.encoder.read(table, as_stored=True))]
        known, new = np.flatnonzero(is_known), np.flatnonzero(~is_known)
        on_known, on_new = split_progress(on_progress, len(known), len(new))
        for_known = predictor.prediction_frame(table.take(known), on_known).set_axis(known)
        for_new = self.prediction_frame(table.take(new), on_new).set_axis(new)
        for_new["unfamiliar"] = (f"{self.subject}; " + for_new["unfamiliar"]).str.removesuffix("; ")
        # A class that only the refit has met has no probability for a new subject.
        for_new = for_new.reindex(columns=for_known.columns, fill_value=0.0)
        return pd.concat([for_known, for_new]).sort_index().reset_index(drop=True)

    @property
    def predictors(self) -> list["Model"]:
        """The models that `predict` uses. Two are for new and for known subjects, in that order."""
        if not self.refit:
            return [self]
        return [self, self.refit] if self.subject else [self.refit]

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs."""
        return [part.name for part in self.predictors[-1].encoder.inputs]

    @property
    def known_subjects(self) -> CategoryInput | None:
        """The input whose levels are the subjects that the refit predicts."""
        inputs = self.predictors[-1].encoder.inputs
        named = (part for part in inputs if isinstance(part, CategoryInput) and part.name == self.subject)
        return next(named, None)

    def target(self, name: str | None = None) -> Target:
        """The target of that name, or else the first."""
        targets = {target.name: target for target in self.encoder.targets}
        if name is not None and name not in targets:
            raise InputError(f"The model does not predict {name!r}. {nearest(name, targets)}")
        return self.encoder.targets[0] if name is None else targets[name]

    def positive_class(self, name: str) -> int | None:
        """The code of a target's rarer class, if it has just two."""
        target = self.target(name)
        has_two = isinstance(target, ClassTarget) and len(target.classes) == 2
        return 1 - int(self.baselines[name].constant) if has_two else None

    def training_summary(self) -> TrainingSummary:
        """The distributions of the training rows, which drift and reasons need."""
        if self.summary is None:
            raise InputError(
                "This model is from a release that kept no summary of its training rows. "
                "Name its project instead of the model, or train it again."
            )
        return self.summary

    def has_learnt(self, values: pd.DataFrame) -> bool:
        """Whether these labelled rows are the model's training rows."""
        if self.checksum:
            return self.checksum == checksum_of(self.encoder.fingerprint(values))
        return bool(self.encoder.seen(self.fingerprint, values).all())

    @classmethod
    def migrated(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Complete the lineage of a model in format 1 or 2, which kept some of it in the report alone."""
        report = fields["report"]
        lineage = replace(
            fields["lineage"],
            epochs=report["training"]["inherited_epochs"] + report["training"]["kept_epoch"],
            final="estimate" in report,
            ignored=report["ignored"],
            remembered_count=report.get("remembered", 0),
        )
        return fields | {"lineage": lineage}

    def _class_target(self, name: str | None) -> ClassTarget:
        targets = {
            each.name: each for each in self.predictors[-1].encoder.targets if isinstance(each, ClassTarget)
        }
        if not targets:
            raise InputError("This model predicts a number, so it has no classes. Use predict.")
        if name is None and len(targets) == 1:
            (name,) = targets
        if name not in targets:
            raise InputError(
                f"Name one of the class targets in predict_proba: {', '.join(map(repr, targets))}."
            )
        return targets[name]

    def _without_fingerprint(self) -> "Model":
        return replace(
            self,
            fingerprint=self.fingerprint[:0],
            checksum=self.checksum or checksum_of(self.fingerprint),
            refit=self.refit and self.refit._without_fingerprint(),
        )
