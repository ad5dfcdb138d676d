"""Classes that arrive: CLINC150 in ten tasks, on the vectors of all-MiniLM-L6-v2.

It needs the `text` extra. Given the path of a .npy file, it keeps the vectors there between runs:

    OMP_NUM_THREADS=1 python benchmarks/classes.py vectors.npy
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LogisticRegression

from lifelong.collective import AllRows, ClassMeans, ClassSums, FineTune, Replay
from lifelong.datasets.intents import Intents
from lifelong.evaluation.classes import ClassOutcome, evaluate_classes, numbers_kept
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe
from lifelong.text.pretrained import PretrainedEncoder

SOURCE, MODEL = Intents(classes_per_task=15), "sentence-transformers/all-MiniLM-L6-v2"
INVERSE_PENALTY = 30  # of the logistic regression, chosen on the published validation rows


def encode(path: Path) -> None:
    np.save(path, PretrainedEncoder(model=MODEL).encode(SOURCE.distinct_texts()))


def rows(path: Path, seed: int) -> tuple[TaskData, np.ndarray]:
    stream = SOURCE.load(seed)
    assert stream.is_test is not None
    return TaskData.from_stream(stream, np.load(path)), stream.is_test > 0


def run(path: Path, name: str, method: type, seed: int = 0, agents: int = 1) -> ClassOutcome:
    data, is_test = rows(path, seed)
    outcome = evaluate_classes(data, Recipe(method, {}, agents, seed), is_test)
    test, model, seconds = data.select(is_test).tasks, outcome.model, outcome.seconds
    accuracy = np.mean(outcome.predictions == test.targets)
    sureness = model.predict_proba(test.features).max(axis=1).mean()
    print(
        f"{name:<26} accuracy {accuracy:.2%}, mean probability {sureness:.1%}, keeps "
        f"{numbers_kept(model):,}, sends {model.numbers_sent_:,}; CPU {seconds.sum():.1f} s (first "
        f"task {seconds[0]:.1f}, tenth {seconds[-1]:.1f}); peak memory so far "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB",
        flush=True,
    )
    return outcome


def refit_logistic_regression(path: Path) -> None:
    data, is_test = rows(path, seed=0)
    train, test, seconds = data.select(~is_test).tasks, data.select(is_test).tasks, []
    for last in range(len(train)):
        so_far, start = train.part(0, last + 1), time.process_time()
        model = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000)
        model.fit(so_far.features, so_far.targets)
        seconds.append(time.process_time() - start)
    print(
        f"LogisticRegression again   accuracy {model.score(test.features, test.targets):.2%}; "
        f"CPU {sum(seconds):.1f} s (first task {seconds[0]:.1f}, tenth {seconds[-1]:.1f})"
    )


def main(path: Path) -> None:
    if not path.exists():
        with ProcessPoolExecutor(1) as pool:  # so that PyTorch does not count toward the memory
            pool.submit(encode, path).result()
    run(path, "class_sums", ClassSums)
    run(path, "class_sums, another order", ClassSums, seed=1)
    run(path, "class_sums, ten agents", ClassSums, agents=10)
    for method in (FineTune, Replay, ClassMeans, AllRows):
        run(path, method.label, method)
    refit_logistic_regression(path)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(folder, "vectors.npy"))
