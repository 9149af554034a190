"""Learns atoms with scikit-learn, in a process of its own, and prints its figures as JSON.

Usage: bicluster_peer.py GENES BATCH, where GENES holds a centred and scaled gene in each row.
"""

import json
import sys
import time
import warnings
from functools import partial

import numpy as np
from biclusters import ATOMS, Lap, run_course
from numpy.typing import NDArray
from sklearn.decomposition import MiniBatchDictionaryLearning

GAMMA = 0.5


def learn(genes: NDArray[np.float64], batch: int, solver: str) -> tuple[float, NDArray[np.float64]]:
    """One pass in order, with no early stop."""
    model = MiniBatchDictionaryLearning(
        ATOMS,
        alpha=GAMMA,
        batch_size=batch,
        max_iter=1,
        shuffle=False,
        fit_algorithm=solver,
        tol=0,
        max_no_improvement=None,
        random_state=1,
    )
    started = time.perf_counter()
    model.fit(genes)
    return time.perf_counter() - started, model.components_


def explain(genes: NDArray[np.float64], atoms: NDArray[np.float64]) -> float:
    """With codes by coordinate descent, as Adit finds them."""
    gram = atoms @ atoms.T
    products = genes @ atoms.T
    codes = np.zeros_like(products)
    for _ in range(200):
        for k in range(ATOMS):
            left = products[:, k] - codes @ gram[k] + codes[:, k] * gram[k, k]
            codes[:, k] = np.sign(left) * np.maximum(abs(left) - GAMMA, 0) / (gram[k, k] + 0.01)
    return float(1 - np.sum((genes - codes @ atoms) ** 2) / np.sum(genes**2))


def run_lap(genes: NDArray[np.float64], batch: int, solver: str, count: int) -> Lap:
    seconds, atoms = learn(genes[:count], batch, solver)
    return Lap(count, seconds, explain(genes, atoms))


def main() -> None:
    warnings.simplefilter("ignore")
    genes = np.load(sys.argv[1])
    batch = int(sys.argv[2])
    learn(genes[:256], batch, "cd")
    solver = min(("cd", "lars"), key=lambda name: learn(genes[:512], batch, name)[0])
    print(json.dumps(run_course(partial(run_lap, genes, batch, solver), len(genes))))


if __name__ == "__main__":
    main()
