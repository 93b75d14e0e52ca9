import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.datasets import make_classification, make_regression
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    StratifiedGroupKFold,
    cross_validate,
)
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

import knnlab as kl
from knnlab.knn import Index
from knnlab.sweeps import over_svm
from knnlab.sweeps.over_k import ERRORS

CLASSES = make_classification(120, 8, n_informative=4, n_classes=3, random_state=0)
NUMBERS = make_regression(120, 6, noise=20, random_state=0)


def prepared(model):
    return make_pipeline(StandardScaler(), SelectKBest(lambda X, y: abs(X.T @ y), k=4), model)


@pytest.mark.parametrize("cv", [4, ShuffleSplit(3, test_size=0.3, random_state=1)])
@pytest.mark.parametrize("wrap", [lambda model: model, prepared, make_pipeline])
@pytest.mark.parametrize(
    ("ours", "theirs", "data", "scoring"),
    [
        (kl.KNNClassifier(ties="smallest"), KNeighborsClassifier(), CLASSES, None),
        (kl.KNNClassifier(), kl.KNNClassifier(), CLASSES, "f1_macro"),
        (kl.KNNClassifier(), kl.KNNClassifier(), CLASSES, "accuracy"),
        (kl.KNNRegressor(), KNeighborsRegressor(), NUMBERS, "neg_median_absolute_error"),
        (kl.KNNClassifier(ties="smallest"), KNeighborsClassifier(), CLASSES, "neg_log_loss"),
        (
            kl.KNNRegressor(weights="distance"),
            KNeighborsRegressor(weights="distance"),
            NUMBERS,
            None,
        ),
        (kl.KNNRegressor(), KNeighborsRegressor(), NUMBERS, "neg_mean_squared_error"),
        (KNeighborsClassifier(), KNeighborsClassifier(), CLASSES, None),
        (KNeighborsClassifier(p=1), KNeighborsClassifier(p=1), CLASSES, "neg_log_loss"),
        (KNeighborsRegressor(), KNeighborsRegressor(), NUMBERS, None),
    ],
)
def test_sweep_k_equals_cross_validate(ours, theirs, data, scoring, wrap, cv):
    options = {"cv": cv, "scoring": scoring, "return_train_score": True}
    result = kl.sweep_k(wrap(ours), *data, [8, 1, 2], **options)
    assert result.index.tolist() == [8, 1, 2]
    for k, row in result.iterrows():
        scores = cross_validate(wrap(theirs.set_params(n_neighbors=k)), *data, **options)
        valid, train = scores["test_score"], scores["train_score"]
        expected = [valid.mean(), valid.std(), train.mean(), train.std()]
        np.testing.assert_allclose(row, expected, atol=1e-12)
    assert not hasattr(ours, "index_")


@pytest.mark.parametrize("scoring", list(ERRORS))
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_each_error_of_a_regressor_equals_cross_validate(scoring, weights):
    X, y = pd.DataFrame(NUMBERS[0]), pd.Series(NUMBERS[1].astype(int), index=range(120, 0, -1))
    model = KNeighborsRegressor(weights=weights, algorithm="kd_tree")
    options = {"scoring": scoring, "return_train_score": True}
    for k, row in kl.sweep_k(model, X, y, [30, 1, 4], **options).iterrows():
        scores = cross_validate(model.set_params(n_neighbors=k), X, y, **options)
        expected = [scores["test_score"].mean(), scores["train_score"].mean()]
        np.testing.assert_allclose(row[["valid_mean", "train_mean"]], expected, atol=1e-9)


def test_a_scorer_that_asks_about_other_rows_gets_their_answers():
    def on_shifted_rows(model, X, y):
        return model.score(X + 1, y)

    expected = cross_validate(kl.KNNClassifier(3), *CLASSES, scoring=on_shifted_rows)["test_score"]
    result = kl.sweep_k(kl.KNNClassifier(), *CLASSES, [3, 9], scoring=on_shifted_rows)
    assert result.loc[3, "valid_mean"] == pytest.approx(expected.mean())


def test_k_above_the_rows_of_a_fold_names_both_numbers():
    with pytest.raises(ValueError, match="k = 100.*96"):
        kl.sweep_k(kl.KNNClassifier(), *CLASSES, [1, 100])


@pytest.mark.filterwarnings("ignore:R\\^2 score is not well-defined")
def test_an_undefined_score_is_refused():
    with pytest.raises(ValueError, match="too few rows"):
        kl.sweep_k(kl.KNNRegressor(), *NUMBERS, [1], cv=LeaveOneOut())


@pytest.mark.parametrize("most_rows", [4000, 10], ids=["precomputed", "too large to hold"])
@pytest.mark.parametrize(
    ("svm", "data"),
    [(SVC(), CLASSES), (SVC(class_weight={0: 5}), CLASSES), (SVR(epsilon=3), NUMBERS)],
)
def test_sweep_svm_equals_a_grid_search(svm, data, most_rows, monkeypatch):
    monkeypatch.setattr(over_svm, "MOST_ROWS_PRECOMPUTED", most_rows)
    Cs, gammas, model = [0.5, 300, 30], [0.01, 0.2, 3], prepared(svm)
    name = model.steps[-1][0]
    theirs = (
        GridSearchCV(model, {f"{name}__C": Cs, f"{name}__gamma": gammas}).fit(*data).cv_results_
    )
    ours = kl.sweep_svm(model, *data, Cs, gammas)
    assert ours.index.tolist() == [tuple(settings.values()) for settings in theirs["params"]]
    np.testing.assert_allclose(ours["valid_mean"], theirs["mean_test_score"], atol=1e-6)
    np.testing.assert_allclose(ours["valid_std"], theirs["std_test_score"], atol=1e-6)


def test_the_wrong_model_or_grid_is_named():
    with pytest.raises(TypeError, match="not SVC"):
        kl.sweep_k(SVC(), *CLASSES, [1])
    with pytest.raises(ValueError, match="ks is empty"):
        kl.sweep_k(kl.KNNClassifier(), *CLASSES, [])
    with pytest.raises(ValueError, match="rbf"):
        kl.sweep_svm(SVC(kernel="linear"), *CLASSES, [1], [1])
    with pytest.raises(ValueError, match="positive number, not 'scale'"):
        kl.sweep_svm(SVC(), *CLASSES, [1], ["scale"])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_scikit_learns_classifier_is_searched_once_a_fold(metric, monkeypatch):
    searches = []
    search = KNeighborsClassifier.kneighbors

    def counted(model, *arguments, **options):
        searches.append(model.n_neighbors)
        return search(model, *arguments, **options)

    monkeypatch.setattr(KNeighborsClassifier, "kneighbors", counted)
    kl.sweep_k(KNeighborsClassifier(metric=metric, algorithm="brute"), *CLASSES, [1, 9, 4], 3)
    assert searches == [9, 9, 9]


@pytest.mark.parametrize("options", [{"weights": "distance"}, {}])
def test_our_classifier_searches_once_a_fold_whatever_the_score(options, monkeypatch):
    searches, search = [], Index.query
    monkeypatch.setattr(Index, "query", lambda *given: searches.append(given[2]) or search(*given))
    kl.sweep_k(kl.KNNClassifier(**options), *CLASSES, [1, 9, 4], 3, "f1_macro")
    assert searches == [9, 9, 9]


def test_a_subclass_keeps_its_own_vote():
    class Contrary(KNeighborsClassifier):
        def predict(self, X):
            return self.predict_proba(X).argmin(axis=1)

    expected = cross_validate(Contrary(3), *CLASSES)["test_score"].mean()
    assert kl.sweep_k(Contrary(), *CLASSES, [3, 9]).loc[3, "valid_mean"] == pytest.approx(expected)


def test_where_distances_tie_a_smaller_k_takes_the_first_rows_of_the_one_search():
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(90, 2)), rng.normal(size=90)
    cv = [(np.arange(60), np.arange(60, 90))]
    found = KNeighborsRegressor(20).fit(X[:60], y[:60]).kneighbors(X[60:])[1]
    expected = -np.abs(y[found[:, :3]].mean(axis=1) - y[60:]).mean()
    result = kl.sweep_k(KNeighborsRegressor(), X, y, [3, 20], cv, "neg_mean_absolute_error")
    assert result.loc[3, "valid_mean"] == pytest.approx(expected)


@pytest.mark.parametrize("convert", [np.ndarray.tolist, csr_matrix, pd.DataFrame])
def test_rows_are_taken_by_position_from_any_kind_of_table(convert):
    X, y = CLASSES
    backward = pd.Series(y, index=np.arange(len(y))[::-1])
    result = kl.sweep_k(KNeighborsClassifier(), convert(X), backward, [3])
    expected = cross_validate(KNeighborsClassifier(3), X, y)["test_score"].mean()
    assert result.loc[3, "valid_mean"] == pytest.approx(expected)


def own_scorer(model, X, y):
    return model.score(X + 1, y) - model.C / 1000


@pytest.mark.parametrize("scoring", ["balanced_accuracy", "roc_auc", own_scorer])
def test_sweep_svm_takes_a_score(scoring):
    data = make_classification(120, 6, weights=[0.8], random_state=0)
    grid = {"C": [0.5, 30, 300], "gamma": [0.01, 1]}
    theirs = GridSearchCV(SVC(), grid, scoring=scoring).fit(*data).cv_results_
    ours = kl.sweep_svm(SVC(), *data, *grid.values(), scoring=scoring)
    np.testing.assert_allclose(ours["valid_mean"], theirs["mean_test_score"], atol=1e-6)


@pytest.mark.parametrize(
    ("sweep", "model", "settings", "data", "splitter"),
    [
        (kl.sweep_k, KNeighborsClassifier(3), [[3]], CLASSES, StratifiedGroupKFold(4)),
        (kl.sweep_k, kl.KNNRegressor(3), [[3]], NUMBERS, GroupKFold(4)),
        (kl.sweep_svm, SVC(gamma=0.1), [[1], [0.1]], CLASSES, StratifiedGroupKFold(4)),
    ],
)
def test_groups_are_never_split(sweep, model, settings, data, splitter):
    groups = np.arange(120) % 17
    expected = cross_validate(model, *data, cv=splitter, groups=groups)["test_score"].mean()
    for cv in (splitter, 4):
        result = sweep(model, *data, *settings, cv, groups=groups)
        assert result["valid_mean"].item() == pytest.approx(expected)
    with pytest.raises(ValueError, match="both sides.*GroupKFold"):
        sweep(model, *data, *settings, list(KFold(4).split(groups)), groups=groups)
