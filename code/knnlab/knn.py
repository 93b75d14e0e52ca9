"""k-nearest neighbors. Start reading here.

A prediction takes three steps:

1. `sort_by_distance` finds the k training rows nearest to each query.
2. `weigh` says how much each of those neighbors counts.
3. `count_votes` and `pick_winners` hold the vote. For a number, `average` takes the mean.

As in lecture 2, each step handles all the queries at once. So each array has a row for
each query, and most have a column for each neighbor, nearest first.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from knnlab import checks
from knnlab._search.choosing import FastSearch
from knnlab._search.pictures import skip_foregone_votes
from knnlab.metrics import Metric, Neighbors

# Up to this many distances, sorting them all is as quick as anything cleverer.
SMALL_SEARCH = 1000
# A table of votes is kept to about this many numbers, by taking the queries in batches.
VOTES_AT_ONCE = 2**17


def sort_by_distance(X: np.ndarray, queries: np.ndarray, k: int, metric: Metric) -> Neighbors:
    """Return the distances to each query's k nearest rows of X, and those rows' positions."""
    table = metric.table(queries, X)  # table[q, r] is the distance from query q to row r.
    # A stable sort leaves equal distances in their order, so the earlier row comes first.
    rows = np.argsort(table, axis=1, kind="stable")[:, :k]
    distances = np.sort(table, axis=1)[:, :k]
    return distances, rows


def weigh(distances: np.ndarray, weights: str) -> np.ndarray | None:
    """Return how much each neighbor counts, or None if they all count the same."""
    if weights == "uniform":
        return None
    # Weights of 1 / distance would fail at a distance of 0. Using nearest / distance keeps
    # the same proportions. An exact match is left at 1, and then every other neighbor gets 0.
    nearest_distance = distances[:, :1]
    ones = np.ones_like(distances)
    # Divide only where the distance is above 0, and keep the ones everywhere else.
    return np.divide(nearest_distance, distances, out=ones, where=distances > 0)


def count_votes(labels: np.ndarray, weights: np.ndarray | None, classes: int) -> np.ndarray:
    """Return votes[q, c]: the total weight of query q's neighbors that are of class c.

    Here the classes are numbered 0, 1, 2 and so on, in sorted order. For one query,
    np.bincount does the counting: the labels [0, 2, 2] give the votes [1, 0, 2].
    """
    # To count for all the queries in one call, each pair of a class and a query gets its own
    # number. With 100 queries, class 0 has the numbers 0 to 99, and class 1 has 100 to 199.
    query_count = len(labels)
    query_numbers = np.arange(query_count)[:, np.newaxis]
    pairs = labels * query_count + query_numbers
    # bincount takes flat lists, so ravel lays each table's rows end to end.
    flat_weights = None if weights is None else weights.ravel()
    totals = np.bincount(pairs.ravel(), flat_weights, minlength=classes * query_count)
    # Cut the totals into a row for each class, and turn that into a row for each query.
    return totals.reshape(classes, query_count).T


def pick_winners(votes: np.ndarray, labels: np.ndarray, ties: str) -> np.ndarray:
    """Return the class with the most votes for each query.

    Suppose that the neighbors, nearest first, are A, C, B, B, C. Then B and C are tied.
    With ties="smallest", B wins, because it sorts first. With ties="nearest", C wins,
    because the nearest C is nearer than the nearest B. A is not in the tie, and has no say.
    """
    is_leader = votes == votes.max(axis=1, keepdims=True)
    winners = is_leader.argmax(axis=1)  # argmax finds the first True: the smallest leader.
    if ties == "nearest":
        tied = np.flatnonzero(is_leader.sum(axis=1) > 1)  # The queries with several leaders.
        # For each of their neighbors, look up whether its class is a leader.
        # For A, C, B, B, C that gives False, True, True, True, True.
        backs_a_leader = np.take_along_axis(is_leader[tied], labels[tied], axis=1)
        first_backer = backs_a_leader.argmax(axis=1)  # The first True is the nearest of them.
        winners[tied] = labels[tied, first_backer]  # That neighbor's class wins.
    return winners


def average(targets: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Return the mean of each query's neighbors' targets."""
    if weights is None:
        return targets.mean(axis=1)
    return (weights * targets).sum(axis=1) / weights.sum(axis=1)


# The rest of the file gives those steps scikit-learn's interface: fit, and then predict.
# A class inherits the methods of those named in its parentheses. That is where score comes from.


class Index:
    """Training rows, ready to be searched."""

    def __init__(self, X: np.ndarray, metric: Metric) -> None:
        metric.check_rows(X, "X")
        self.X = X
        self.metric = metric
        self.fast_search = FastSearch(X, metric)

    def query(self, queries: np.ndarray, k: int) -> Neighbors:
        checks.check_search(self.X, queries, k)
        self.metric.check_rows(queries, "queries")
        if len(queries) * len(self.X) <= SMALL_SEARCH:
            distances, rows = sort_by_distance(self.X, queries, k, self.metric)
        else:  # The same answer, sooner.
            distances, rows = self.fast_search.query(queries, k)
        self.metric.check_rounding(self.X, queries, distances, rows)
        return distances, rows


def nearest(X: Any, queries: Any, k: int, metric: str = "euclidean", p: float = 2) -> Neighbors:
    """Find the k rows of `X` nearest to each query.

    Returns `distances, indices`, each with a row per query and k columns, nearest first.
    Indices are positions in `X`, counted from 0, and equal distances go to the lower row.

    `X` and `queries` are arrays, lists or DataFrames with a row per example. `metric` is
    `"euclidean"`, `"manhattan"`, `"chebyshev"`, `"cosine"` or `"minkowski"`, whose power is `p`.
    A result over 4 GB is refused.
    """
    checks.check_same_columns(X, queries)
    index = Index(checks.as_matrix(X), Metric.named(metric, p))
    return index.query(checks.as_matrix(queries, "queries"), k)


class NeighborsModel(BaseEstimator):
    """What the classifier and the regressor share: remember the rows, then search them."""

    def __init__(
        self,
        n_neighbors: int = 5,
        metric: str = "euclidean",
        p: float = 2,
        weights: str = "uniform",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.p = p
        self.weights = weights

    def _remember_rows(self, X: Any, y: Any) -> None:
        rows = checks.training_rows(self, X, y)
        self.index_ = Index(rows, Metric.named(self.metric, self.p))

    def kneighbors(self, X: Any, n_neighbors: int | None = None) -> Neighbors:
        """Return the distances and positions of each query's nearest training rows."""
        queries = checks.query_rows(self, X)
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        return self.index_.query(queries, k)


class KNNClassifier(ClassifierMixin, NeighborsModel):
    """Predict the class that wins a vote among the `n_neighbors` nearest training rows.

    `metric` and `p` are as in `nearest`. With `weights="distance"` a vote counts
    1/distance, and exact matches take all the weight. With `ties="nearest"` a tied vote
    goes to the tied class that has the nearest member, so renaming the classes changes no
    prediction. `ties="smallest"` is scikit-learn's rule: the label that sorts first.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        metric: str = "euclidean",
        p: float = 2,
        weights: str = "uniform",
        ties: str = "nearest",
    ) -> None:
        super().__init__(n_neighbors, metric, p, weights)
        self.ties = ties

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the training rows `X` and their labels `y`."""
        checks.check_choice("ties", self.ties, ("nearest", "smallest"))
        labels = checks.as_labels(y)
        self._remember_rows(X, labels)
        # Number the classes: ["b", "a", "b"] has the codes [1, 0, 1] and the classes ["a", "b"].
        self.codes_, self.classes_ = pd.factorize(labels, sort=True)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the winning class for each row of `X`."""
        # The same as self._elect(X), but quicker when X is a picture's grid of spots.
        winners = skip_foregone_votes(self, X, self._elect)
        return self.classes_[winners]

    def _elect(self, X: Any) -> np.ndarray:
        distances, rows = self.kneighbors(X)
        # Hold the vote for a batch of queries at a time, which saves memory.
        winners = np.empty(len(rows), dtype=int)
        batch_size = 1 + VOTES_AT_ONCE // max(len(self.classes_), self.n_neighbors)
        for start in range(0, len(rows), batch_size):
            batch = slice(start, start + batch_size)
            _, winners[batch] = self._vote(distances[batch], rows[batch])
        return winners

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each class's share of the vote, with columns in the order of `classes_`."""
        distances, rows = self.kneighbors(X)
        checks.check_result_size(len(rows), len(self.classes_), bytes_each=8)
        votes, winners = self._vote(distances, rows)
        shares = votes / votes.sum(axis=1, keepdims=True)
        # scikit-learn expects the winner to have the largest share. So the winner of a tie
        # gets the very next number that a float can hold.
        overlooked = np.flatnonzero(shares.argmax(axis=1) != winners)
        place = overlooked, winners[overlooked]
        shares[place] = np.nextafter(shares[place], 1)
        return shares

    def _vote(self, distances: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        labels = self.codes_.take(rows)  # The same as self.codes_[rows], but quicker.
        votes = count_votes(labels, weigh(distances, self.weights), len(self.classes_))
        return votes, pick_winners(votes, labels, self.ties)


class KNNRegressor(RegressorMixin, NeighborsModel):
    """Predict the mean target of the `n_neighbors` nearest training rows.

    `metric` and `p` are as in `nearest`. With `weights="distance"` the mean is weighted by
    1/distance, and exact matches take all the weight. `y` is one number per row.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the training rows `X` and their targets `y`."""
        targets = checks.as_numbers(y)
        self._remember_rows(X, targets)
        self.targets_ = targets
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the mean of the neighbors' targets for each row of `X`."""
        distances, rows = self.kneighbors(X)
        return average(self.targets_.take(rows), weigh(distances, self.weights))
