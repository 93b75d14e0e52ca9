"""What both sweeps need: checked settings, folds, a scorer and the table of results."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring, r2_score
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import indexable

from knnlab.checks import take_rows

Scorer = Callable[[Any, Any, Any], float]


class Rows(NamedTuple):
    """One side of a fold, as the model's final step sees it."""

    X: Any
    y: Any


Fold = dict[str, Rows]


def final_step(model: Any, kinds: Any, wanted: str) -> Any:
    final = model[-1] if isinstance(model, Pipeline) else model
    if not isinstance(final, kinds):
        raise TypeError(f"The model or its last step must be {wanted}, not {type(final).__name__}.")
    return final


def distinct(values: Iterable, name: str) -> list:
    kept = list(dict.fromkeys(values))
    if not kept:
        raise ValueError(f"{name} is empty: give at least one value to try.")
    return kept


def find_scorer(model: Any, scoring: Any) -> Scorer:
    if isinstance(scoring, list | tuple | set | dict):
        raise ValueError("scoring must be one score. Run the sweep once for each.")
    return usual_score if scoring is None else check_scoring(model, scoring)


def usual_score(model: Any, X: Any, y: Any) -> float:
    """What `model.score` gives, without checks of the labels that take longer than the vote."""
    predicted = model.predict(X)
    if not hasattr(model, "classes_"):
        return r2_score(y, predicted)
    right = predicted == np.reshape(np.asarray(y), predicted.shape)
    if right.ndim == 2:  # With several targets, a row must have them all right.
        right = right.all(axis=1)
    return np.count_nonzero(right) / len(right)


def prepared_folds(
    model: Any, X: Any, y: Any, cv: Any, groups: Any, with_train: bool = False
) -> Iterator[Fold]:
    """Yield each fold, with a pipeline's early steps fitted on its training rows alone."""
    X, y, groups = indexable(X, y, groups)
    for train, valid in _splits(X, y, cv, groups, is_classifier(model)):
        X_train, y_train = take_rows(X, train), take_rows(y, train)
        scored = {"valid": Rows(take_rows(X, valid), take_rows(y, valid))}
        if with_train:
            scored["train"] = Rows(X_train, y_train)
        if isinstance(model, Pipeline) and len(model) > 1:
            steps = clone(model[:-1])
            X_train = steps.fit_transform(X_train, y_train)
            scored = {side: Rows(steps.transform(rows.X), rows.y) for side, rows in scored.items()}
        yield {"fit": Rows(X_train, y_train), **scored}


def _splits(X: Any, y: Any, cv: Any, groups: Any, classify: bool) -> Iterator[tuple[Any, Any]]:
    if groups is None:
        yield from check_cv(cv, y, classifier=classify).split(X, y)
        return
    # scikit-learn would ignore the groups here, and give a score that is too good.
    if cv is None or isinstance(cv, Integral):
        splitter = StratifiedGroupKFold if classify else GroupKFold
        cv = splitter(5 if cv is None else cv)
    names = np.asarray(groups)
    for train, valid in check_cv(cv).split(X, y, groups):
        if not set(names[train]).isdisjoint(names[valid]):
            raise ValueError(
                "cv puts rows of one group on both sides of a split. "
                "Pass a number of folds, or a splitter such as GroupKFold."
            )
        yield train, valid


def summarize(scores: dict[str, list], index: pd.Index) -> pd.DataFrame:
    result = pd.DataFrame(index=index)
    result.attrs["folds"] = len(scores["valid"])  # For the standard error in plots.sweep.
    for side, by_fold in scores.items():
        if not np.isfinite(by_fold).all():
            raise ValueError("A fold's score is undefined: it has too few rows. Use fewer folds.")
        result[f"{side}_mean"] = np.mean(by_fold, axis=0)
        result[f"{side}_std"] = np.std(by_fold, axis=0)
    return result
