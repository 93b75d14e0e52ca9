"""The work that is timed. Each case gives knnlab and its peers the same job."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from unittest import mock

import faiss
import numpy as np
import pandas as pd
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.base import is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC

import knnlab as kl
from publish import project

Data = tuple[Any, Any, Any]  # Training rows, their targets, and queries.
Run = Callable[[int], Any]  # Takes a number of threads. Returns the answer, or None for none.


@dataclass
class Case:
    name: str
    runs: Callable[[], dict[str, Run]]
    floor: float = 1  # The least speed-up over scikit-learn that we accept.
    must_match: str | None = None  # Another peer, which must be no faster than knnlab.


def regions(n: int = 300) -> Data:
    X, y = kl.datasets.mixture(n, seed=1)
    steps = np.linspace(-4, 4, 200)
    return X, (y == "B").astype(int), np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)


def pictures(queries: int) -> Data:
    """30,000 MNIST-like rows: 3,000 images, each at ten offsets. The queries are other images."""
    pixels, y = kl.datasets.mnist()
    order = np.random.default_rng(0).permutation(len(y))
    images, y = pixels[order].reshape(-1, 28, 28).astype(float), y[order]
    shifts = [(0, 2), *((down, across) for down in (-1, 0, 1) for across in (-1, 0, 1))]
    X = np.concatenate([np.roll(images[:3000], shift, (1, 2)) for shift in shifts])
    return X.reshape(-1, 784), np.tile(y[:3000], 10), images[-queries:].reshape(-1, 784)


def noise(n: int, d: int, queries: int, distinct: int | None = None) -> Data:
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(n + queries, d))
    if distinct:
        rows = rows[rng.integers(distinct, size=len(rows))]
    return rows[:n], (rows[:n, :2] > 0).sum(axis=1), rows[n:]


def awkward(kind: str) -> Data:
    """A table on which float32 alone cannot tell near rows from each other."""
    X, y, queries = noise(40_000, 50, 2000)
    rng = np.random.default_rng(1)
    for rows in (X, queries):
        if kind == "Sentinels":
            rows[rng.random(len(rows)) < 0.3, 7] = -9999
        elif kind == "Far-apart clusters":
            rows += 1e4 * np.sign(rows[:, :1])
        elif kind == "An unscaled column":
            rows[:, 7] *= 1e5
    if kind == "One value of 1e9":
        X[0, 7] = 1e9
    return X, y, queries


def embeddings() -> Data:
    """19,500 sentences of two definitions each, embedded once and then kept."""
    stored = project.CACHE / "benchmark-embeddings.npy"
    if not stored.exists():
        nouns = kl.datasets.definitions()["definition"]
        first, second = (nouns.sample(19_500, replace=True, random_state=n) for n in (0, 1))
        stored.parent.mkdir(parents=True, exist_ok=True)
        np.save(stored, kl.embed([f"{a}, or {b}" for a, b in zip(first, second)]))
    vectors = np.load(stored)
    return vectors[:15_000], (vectors[:15_000, :2] > 0).sum(axis=1), vectors[15_000:]


def framed(data: Data) -> Data:
    X, y, queries = data
    names = [f"feature {i}" for i in range(X.shape[1])]
    labels = pd.Series(np.array(["low", "middle", "high"])[y])
    return pd.DataFrame(X, columns=names), labels, pd.DataFrame(queries, columns=names)


def _vote(y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The quickest plain vote, for peers that only search."""
    rows, classes = rows.reshape(len(rows), -1), y.max() + 1
    if rows.shape[1] == 1:
        return y[rows[:, 0]]
    boxes = y.take(rows) + np.arange(0, len(rows) * classes, classes)[:, None]
    return np.bincount(boxes.ravel(), minlength=len(rows) * classes).reshape(-1, classes).argmax(1)


def predicting(
    make: Callable[[], Data], k: int = 5, metric: str = "euclidean", peers: tuple = ()
) -> dict[str, Run]:
    X, y, queries = make()
    regression = y.dtype.kind == "f"
    ours: Any = kl.KNNRegressor if regression else partial(kl.KNNClassifier, ties="smallest")
    theirs = KNeighborsRegressor if regression else KNeighborsClassifier

    def flat_index(threads: int) -> np.ndarray:
        index = faiss.IndexFlat(
            X.shape[1], faiss.METRIC_L1 if metric == "manhattan" else faiss.METRIC_L2
        )
        index.add(X.astype(np.float32))
        return _vote(y, index.search(queries.astype(np.float32), k)[1])

    def bare_product(threads: int) -> None:
        np.matmul(queries.astype(np.float32), X.astype(np.float32).T)

    others: dict[str, Run] = {
        "cKDTree": lambda threads: _vote(y, cKDTree(X).query(queries, k, workers=threads)[1]),
        "pykdtree": lambda _: _vote(y, KDTree(X).query(queries, k)[1]),
        "faiss": flat_index,
        "bare product": bare_product,
    }
    return {
        "knnlab": lambda _: ours(k, metric).fit(X, y).predict(queries),
        "scikit-learn": lambda jobs: (
            theirs(k, metric=metric, n_jobs=jobs).fit(X, y).predict(queries)
        ),
    } | {name: others[name] for name in peers}


def without_numba(runs: Callable[[], dict[str, Run]]) -> dict[str, Run]:
    found = runs()
    plain = mock.patch("knnlab._search.lower_bounds.has_numba", bool)
    return found | {"knnlab": plain(found["knnlab"])}


def sweeping(ours: Callable, model: Any, grid: dict) -> dict[str, Run]:
    X, y = kl.datasets.digits()
    y = y if is_classifier(model) else y.astype(float)

    def grid_search(jobs: int) -> np.ndarray:
        search = GridSearchCV(model, grid, n_jobs=jobs, refit=False)
        return search.fit(X, y).cv_results_["mean_test_score"]

    return {
        "knnlab": lambda _: ours(X, y, *grid.values())["valid_mean"].to_numpy(),
        "scikit-learn": grid_search,
    }


def cases() -> Iterator[Case]:
    def case(name: str, make: Callable[[], Data], floor: float = 1, **options: Any) -> Case:
        return Case(name, partial(predicting, make, **options), floor)

    trees, flat = ("cKDTree", "pykdtree"), ("faiss", "bare product")
    for k in (1, 2, 5, 15, 50):
        regions_case = case(f"Regions, k = {k}", regions, 2, k=k, peers=trees)
        yield replace(regions_case, must_match="pykdtree")
    yield case("Euclidean, images", lambda: pictures(2000), 2.5, peers=flat)
    long = case("Manhattan, images", lambda: pictures(200), 8, metric="manhattan", peers=flat[:1])
    yield long
    yield Case("Manhattan, images, no numba", partial(without_numba, long.runs), 2)
    sweep_k = partial(kl.sweep_k, kl.KNNClassifier(ties="smallest"))
    ks = {"n_neighbors": range(1, 51)}
    yield Case("sweep_k, 50 values", partial(sweeping, sweep_k, KNeighborsClassifier(), ks), 20)
    sweep_k = partial(kl.sweep_k, KNeighborsClassifier())
    yield Case("sweep_k, their model", partial(sweeping, sweep_k, KNeighborsClassifier(), ks), 15)
    sweep_k = partial(kl.sweep_k, KNeighborsRegressor())
    yield Case(
        "sweep_k, their regressor", partial(sweeping, sweep_k, KNeighborsRegressor(), ks), 15
    )
    grid = {"C": np.logspace(-1, 3, 5), "gamma": np.logspace(-5, -1, 5)}
    yield Case("sweep_svm, 5×5", partial(sweeping, partial(kl.sweep_svm, SVC()), SVC(), grid), 3)

    yield case("Euclidean, noise", lambda: noise(30_000, 784, 2000), peers=flat)
    yield case("Iris-sized", lambda: noise(120, 4, 30))
    yield case("One query, 10,000 × 20", lambda: noise(10_000, 20, 1))
    yield case("One query, 30,000 × 784", lambda: pictures(1))
    for d in (3, 6, 10, 20, 50):
        yield case(f"20,000 × {d}", partial(noise, 20_000, d, 2000))
    yield case("k = 500", lambda: noise(10_000, 20, 1000), k=500)
    yield case("Duplicates, 3 features", lambda: noise(20_000, 3, 2000, distinct=50))
    yield case("Duplicates, 30 features", lambda: noise(20_000, 30, 2000, distinct=50))
    for kind in ("One value of 1e9", "Sentinels", "Far-apart clusters", "An unscaled column"):
        yield case(f"{kind}, 40,000 × 50", partial(awkward, kind), 1.2)
    yield case("Cosine, embeddings", embeddings, 1.5, k=10, metric="cosine", peers=flat)
    yield case("Cosine", lambda: noise(10_000, 100, 1000), metric="cosine")
    yield case("Manhattan, 5,000 × 30", lambda: noise(5000, 30, 1000), 1.5, metric="manhattan")
    yield case("Chebyshev", lambda: noise(5000, 30, 1000), 1.5, metric="chebyshev")
    yield case("DataFrames, text labels", lambda: framed(noise(5000, 8, 1000)))
    yield case("Regression", lambda: ((data := noise(5000, 8, 1000))[0], data[0][:, 0], data[2]))
