"""Cross-validate many values of k from one search in each fold."""

from collections.abc import Iterable
from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import (
    mean_absolute_error,
    mean_squared_error,
    r2_score,
    root_mean_squared_error,
)
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from knnlab.checks import check_k
from knnlab.knn import (
    KNNClassifier,
    KNNRegressor,
    NeighborsModel,
    average,
    count_votes,
    pick_winners,
    weigh,
)
from knnlab.sweeps.folds import (
    Rows,
    Scorer,
    distinct,
    final_step,
    find_scorer,
    prepared_folds,
    summarize,
)

# With more classes, a table of every query's votes could outgrow the search itself.
MOST_CLASSES_COUNTED = 100

# These score every k in one call, as one column each. Their checks take longer than their sums.
ERRORS = {
    None: (r2_score, 1),
    "r2": (r2_score, 1),
    "neg_mean_squared_error": (mean_squared_error, -1),
    "neg_root_mean_squared_error": (root_mean_squared_error, -1),
    "neg_mean_absolute_error": (mean_absolute_error, -1),
}


def sweep_k(
    model: Any,
    X: Any,
    y: Any,
    ks: Iterable[int],
    cv: Any = 5,
    scoring: Any = None,
    return_train_score: bool = False,
    *,
    groups: Any = None,
) -> pd.DataFrame:
    """Cross-validate every k in `ks`, with one search per fold.

    `model` is scikit-learn's `KNeighborsClassifier` or `KNeighborsRegressor`, a knnlab
    estimator, or a Pipeline that ends in one of these. `cv` and `scoring` mean what they mean
    in scikit-learn. `groups` gives each row's group, and no group is then split: a whole
    number for `cv` makes folds of whole groups, and a splitter that parts one is refused.

    The search finds the neighbors for the largest k, and each smaller k takes the first of
    them. The scores equal `cross_validate`'s, with one exception. Where rows tie for the
    k-th place, scikit-learn's estimators may pick other rows in a search for k alone, so
    their scores can differ. Either pick is a true set of nearest neighbors. The knnlab
    estimators always take the earlier row, so their scores are equal even then.

    Returns a DataFrame indexed by k, with the mean and the standard deviation (`ddof=0`,
    as in `GridSearchCV`) over the folds: `valid_mean`, `valid_std` and, if asked,
    `train_mean` and `train_std`.
    """
    kinds = (NeighborsModel, KNeighborsClassifier, KNeighborsRegressor)
    final = final_step(model, kinds, "a k-nearest-neighbor classifier or regressor")
    ks = distinct(ks, "ks")
    scorer = find_scorer(final, scoring)
    sides = ["valid", "train"] if return_train_score else ["valid"]
    scores: dict[str, list] = {side: [] for side in sides}
    for fold in prepared_folds(model, X, y, cv, groups, with_train=return_train_score):
        for k in ks:
            check_k(k, len(fold["fit"].y))
        fitted = clone(final).set_params(n_neighbors=max(ks)).fit(*fold["fit"])
        for side in sides:
            if scoring in (None, "accuracy") and _has_plain_vote(fitted, fold["fit"].y):
                scores[side].append(_accuracy_at_each_k(fitted, fold["fit"].y, fold[side], ks))
            elif scoring in tuple(ERRORS) and _has_plain_average(fitted, fold["fit"].y):
                scores[side].append(
                    _error_at_each_k(fitted, fold["fit"].y, fold[side], ks, scoring)
                )
            else:
                scores[side].append(_score_each_k(fitted, fold[side], ks, scorer))
    return summarize(scores, pd.Index(ks, name="k"))


def _has_plain_vote(fitted: Any, y: Any) -> bool:
    is_known = type(fitted) in (KNNClassifier, KNeighborsClassifier)  # A subclass may vote its way.
    return (
        is_known
        and fitted.weights == "uniform"
        and np.ndim(y) == 1
        and len(fitted.classes_) <= MOST_CLASSES_COUNTED
    )


def _accuracy_at_each_k(fitted: Any, y: Any, rows: Rows, ks: list[int]) -> list[float]:
    """Each k adds its new voters to the count of the k before it."""
    classes = pd.Index(fitted.classes_)
    labels = classes.get_indexer(y)[fitted.kneighbors(rows.X)[1]]
    truth, ties = classes.get_indexer(rows.y), getattr(fitted, "ties", "smallest")
    votes: Any = 0
    scores = {}
    for counted, k in pairwise([0, *sorted(ks)]):
        votes += count_votes(labels[:, counted:k], None, len(classes))
        scores[k] = np.count_nonzero(pick_winners(votes, labels[:, :k], ties) == truth) / len(truth)
    return [scores[k] for k in ks]


def _has_plain_average(fitted: Any, y: Any) -> bool:
    is_known = type(fitted) in (KNNRegressor, KNeighborsRegressor)
    return is_known and fitted.weights in ("uniform", "distance") and np.ndim(y) == 1


def _error_at_each_k(fitted: Any, y: Any, rows: Rows, ks: list[int], scoring: str | None) -> Any:
    distances, positions = fitted.kneighbors(rows.X)
    targets = np.asarray(y, float)[positions]
    predicted = [average(targets[:, :k], weigh(distances[:, :k], fitted.weights)) for k in ks]
    truth = np.tile(np.asarray(rows.y, float), (len(ks), 1))
    error, sign = ERRORS[scoring]
    return sign * error(truth.T, np.transpose(predicted), multioutput="raw_values")


def _score_each_k(fitted: Any, rows: Rows, ks: list[int], scorer: Scorer) -> list[float]:
    """Score a copy of the model, whose `kneighbors` answers from one search."""
    distances, positions = fitted.kneighbors(rows.X)
    stand_in = copy(fitted)

    def kneighbors(X: Any = None, n_neighbors: Any = None, return_distance: bool = True) -> Any:
        k = n_neighbors or stand_in.n_neighbors
        if X is rows.X and k <= max(ks):
            found = distances[:, :k], positions[:, :k]
        else:  # A user's scorer may ask about other rows.
            found = fitted.kneighbors(X, k)
        return found if return_distance else found[1]

    stand_in.kneighbors = kneighbors
    if isinstance(fitted, KNeighborsClassifier) and fitted.weights == "uniform":
        # The same vote. Under the name "uniform", some metrics bypass kneighbors and search again.
        stand_in.weights = np.ones_like
    scores = []
    for k in ks:
        stand_in.n_neighbors = k
        scores.append(scorer(stand_in, *rows))
    del stand_in.kneighbors  # It refers to stand_in, and the cycle would keep the search in memory.
    return scores
