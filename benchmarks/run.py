"""Time knnlab beside its peers: python -m benchmarks.run [WORD ...], to run matching cases."""

import subprocess
import sys
import time
import tracemalloc
from typing import Any

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

import knnlab as kl
from benchmarks.cases import Case, Run, cases, noise


def timed(run: Run, threads: int) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = run(threads)
    return time.perf_counter() - start, answer


def warm(run: Run, threads: int) -> tuple[float, Any]:
    """The median of at least three calls, and of up to fifty when they are short."""
    time.sleep(0.2)  # Let the last library's idle threads stop spinning.
    with threadpool_limits(threads):
        first, answer = timed(run, threads)
        repeats = int(np.clip(0.5 / first, 3, 50))
        return float(np.median([timed(run, threads)[0] for _ in range(repeats)])), answer


def first_call(case: Case) -> float:
    """Time knnlab in a new process, where nothing has been loaded or started yet."""
    script = (
        "from benchmarks.run import cases, timed\n"
        f"print(timed(next(c for c in cases() if c.name == {case.name!a}).runs()['knnlab'], 0)[0])"
    )
    return float(subprocess.check_output([sys.executable, "-c", script]))


def agree(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Peers break tied distances in other ways, which may change a few predictions."""
    if ours.dtype.kind == "f":
        return np.allclose(ours, theirs, rtol=0, atol=0.002)
    return bool(np.mean(ours == theirs) >= 0.999)


def report(case: Case) -> bool:
    runs = case.runs()
    ours, answer = warm(runs.pop("knnlab"), cpu_count())
    ratios = {}
    for name, run in runs.items():
        results = [warm(run, threads) for threads in sorted({1, cpu_count()})]
        if results[0][1] is not None and not agree(answer, results[0][1]):
            sys.exit(f"{case.name}: knnlab and {name} give different answers.")
        ratios[name] = min(seconds for seconds, _ in results) / ours
    reference = ratios.pop("scikit-learn")
    others = ", ".join(f"{name} {ratio:.1f}×" for name, ratio in ratios.items())
    times = f"{1000 * ours:.1f} | {1000 * first_call(case):.1f}"
    print(f"| {case.name} | {times} | {reference:.1f}× | {case.floor:g}× | {others} |", flush=True)
    return reference >= case.floor and (not case.must_match or ratios[case.must_match] >= 1)


def large() -> None:
    X, y, queries = noise(300_000, 100, 20_000)
    tracemalloc.start()
    seconds, _ = timed(lambda _: kl.KNNClassifier().fit(X, y).predict(queries), 0)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"\n300,000 × 100, 20,000 queries: {seconds:.1f} s, {peak:.0f} MB beyond the inputs")


def imports() -> None:
    seconds: dict[str, list] = {"knnlab.knn": [], "sklearn.neighbors": []}
    for module in [*seconds] * 9:
        script = (
            f"import time; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
        )
        seconds[module].append(float(subprocess.check_output([sys.executable, "-c", script])))
    print(*(f"import {name}: {np.median(s):.2f} s" for name, s in seconds.items()), sep="\n")


def main(words: list[str]) -> str | None:
    # Until a process has freed a large array, Linux takes back the memory of each small one, and
    # every library pays to get it again. A notebook is past that point after its first figure.
    np.ones(3 * 2**20).sum()
    print("| Work | Warm, ms | First, ms | Against scikit-learn | Floor | Against other peers |")
    print("|---|---|---|---|---|---|")
    chosen = [case for case in cases() if not words or any(word in case.name for word in words)]
    slow = [case.name for case in chosen if not report(case)]
    for extra in (large, imports):
        if not words or extra.__name__ in words:
            extra()
    return f"Under the floor: {'; '.join(slow)}" if slow else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
