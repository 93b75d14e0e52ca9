"""Cross-validate a grid of C and gamma from one table of distances in each fold."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import clone
from sklearn.metrics import euclidean_distances, get_scorer
from sklearn.svm import SVC, SVR

from knnlab._search.threads import one_blas_thread, run_blocks
from knnlab.checks import as_matrix
from knnlab.sweeps.folds import (
    Fold,
    Scorer,
    distinct,
    final_step,
    find_scorer,
    prepared_folds,
    summarize,
    usual_score,
)

# Above this many rows, sweep_svm holds no distance matrix (128 MB each at this size).
MOST_ROWS_PRECOMPUTED = 4000
# Up to this many rows, an SVM is fitted in less time than it takes to hand it to a thread.
MOST_ROWS_UNTHREADED = 200


def sweep_svm(
    model: Any,
    X: Any,
    y: Any,
    Cs: Iterable[float],
    gammas: Iterable[float],
    cv: Any = 5,
    scoring: Any = None,
    *,
    groups: Any = None,
) -> pd.DataFrame:
    """Cross-validate every pair of C and gamma, from distances computed once per fold.

    `model` is an RBF `SVC` or `SVR`, or a Pipeline that ends in one. `cv`, `scoring` and
    `groups` are as in `sweep_k`. Returns a DataFrame indexed by (C, gamma), with
    `valid_mean` and `valid_std` of the score, which is accuracy or R² by default.

    The sweep is slower above 4,000 rows, where no distance matrix is held, and with a
    scorer that is neither a name nor made by `make_scorer`.
    """
    final = final_step(model, (SVC, SVR), "an SVC or an SVR")
    if final.kernel != "rbf":
        raise ValueError(f'sweep_svm needs kernel="rbf", not {final.kernel!r}.')
    Cs = distinct(Cs, "Cs")
    gammas = distinct(gammas, "gammas")
    for value in Cs + gammas:
        if isinstance(value, str) or not 0 < value < np.inf:
            raise ValueError(f"Each C and gamma must be a positive number, not {value!r}.")
    scorer = find_scorer(final, scoring)
    with one_blas_thread:
        folds = prepared_folds(model, X, y, cv, groups)
        scores = [_score_grid(final, fold, Cs, gammas, scorer) for fold in folds]
    grid = pd.MultiIndex.from_product([Cs, gammas], names=["C", "gamma"])
    return summarize({"valid": scores}, grid)


def _score_grid(svm: Any, fold: Fold, Cs: list, gammas: list, scorer: Scorer) -> np.ndarray:
    train = as_matrix(fold["fit"].X)
    valid = as_matrix(fold["valid"].X)
    # A user's own function may read the features or the model, so it must get the real ones.
    may_share = scorer is usual_score or isinstance(scorer, type(get_scorer("accuracy")))
    precomputed = may_share and len(train) + len(valid) <= MOST_ROWS_PRECOMPUTED
    if precomputed:
        squared = _squared_distances(train, valid)

    def score_each_C(gamma: float) -> list[float]:
        model = clone(svm).set_params(gamma=gamma)
        X_train, X_valid = fold["fit"].X, fold["valid"].X
        if precomputed:
            kernel = squared * -gamma
            np.exp(kernel, out=kernel)
            X_train, X_valid = np.split(kernel, [len(train)])
            model.set_params(kernel="precomputed")
        scores = {}
        is_settled = False
        for C in sorted(Cs):
            if not is_settled:
                with config_context(assume_finite=True):
                    model.set_params(C=C).fit(X_train, fold["fit"].y)
                    score = scorer(model, X_valid, fold["valid"].y)
                is_settled = may_share and _is_far_below_cap(model)
            scores[C] = score
        return [scores[C] for C in Cs]

    # Grids usually rise, and a large gamma is the slowest to fit, so start from the end.
    by_gamma = run_blocks(score_each_C, gammas[::-1], len(train) > MOST_ROWS_UNTHREADED)
    return np.transpose(by_gamma[::-1]).ravel()


def _squared_distances(train: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """From the training rows and then the validation rows, to each training row."""
    centered = np.vstack([train, valid]) - np.median(train, axis=0)
    squared = euclidean_distances(centered, centered[: len(train)], squared=True)
    np.fill_diagonal(squared, 0)
    return squared


def _is_far_below_cap(svm: Any) -> bool:
    """C only caps the weights. Once all are well below it, a larger C changes nothing."""
    cap = svm.C * min(getattr(svm, "class_weight_", [1]), default=1)
    return np.abs(svm.dual_coef_).max(initial=0) < cap / 2
