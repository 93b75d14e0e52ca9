"""A picture's winners, against a vote on a full sort of the distances."""

import numpy as np
import pandas as pd
import pytest

import knnlab as kl
from knnlab import knn
from knnlab.metrics import Metric
from tests.knnlab._search.test_search import KINDS


def grid(X, width, height, indexing="xy"):
    axes = [np.linspace(c.min(), c.max(), size) for c, size in zip(X.T, (width, height))]
    return np.stack(np.meshgrid(*axes, indexing=indexing), -1).reshape(-1, 2)


def plain_vote(X, y, spots, k, ties="nearest"):
    labels = y[knn.sort_by_distance(X, spots, k, Metric.named("euclidean"))[1]]
    return knn.pick_winners(knn.count_votes(labels, None, y.max() + 1), labels, ties)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("rows", "classes", "shape"), [(60, 2, (59, 59)), (150, 4, (131, 23, "ij")), (3, 3, (7, 400))]
)
def test_every_pixel_gets_the_plain_votes_winner(kind, rows, classes, shape):
    rng = np.random.default_rng(rows)
    X, y = KINDS[kind](rng, (rows, 2)), rng.integers(classes, size=rows)
    spots = grid(X, *shape)
    for k in {min(k, rows) for k in (1, 2, 3, 7, 8, 16, rows - 1, rows)}:
        for ties in ("nearest", "smallest"):
            predicted = kl.KNNClassifier(k, ties=ties).fit(X, y).predict(spots)
            np.testing.assert_array_equal(predicted, plain_vote(X, y, spots, k, ties))


def test_a_picture_needs_hardly_any_search(monkeypatch):
    X, y = kl.datasets.mixture(200)
    model, searched = kl.KNNClassifier(5).fit(X, y), []
    search = model.index_.query
    monkeypatch.setattr(model.index_, "query", lambda Q, k: searched.append(len(Q)) or search(Q, k))
    model.predict(grid(X, 120, 90))
    assert sum(searched) < 10
    model.predict(grid(X, 120, 90)[1:])  # No longer a grid.
    assert searched[-1] == 120 * 90 - 1


def test_a_frame_a_list_and_a_grid_with_one_spot_moved():
    X, y = np.random.default_rng(0).integers(9, size=(40, 2)).astype(float), np.arange(40) % 3
    spots = grid(X, 49, 49)
    named = kl.KNNClassifier(4).fit(pd.DataFrame(X, columns=["a", "b"]), y)
    expected = plain_vote(X, y, spots, 4)
    np.testing.assert_array_equal(named.predict(pd.DataFrame(spots, columns=["a", "b"])), expected)
    model = kl.KNNClassifier(4).fit(X, y)
    np.testing.assert_array_equal(model.predict(spots.tolist()), expected)
    spots[1000] = spots[np.argmax(expected != expected[1000])]
    np.testing.assert_array_equal(model.predict(spots), plain_vote(X, y, spots, 4))
