"""Learns atoms with scikit-learn, in a process of its own, and prints its figures as JSON.

Usage: bicluster_peer.py GENES BATCH, where GENES holds a centred and scaled gene in each row.
"""

import json
import sys
import time
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import MiniBatchDictionaryLearning

ATOMS = 3
GAMMA = 0.5
TARGET = 0.55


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


def reach_target(genes: NDArray[np.float64], batch: int, solver: str) -> float | None:
    """The time for the first of 64, 128, … genes that is enough."""
    for count in (*(64 << step for step in range(7)), len(genes)):
        seconds, atoms = learn(genes[:count], batch, solver)
        if explain(genes, atoms) >= TARGET:
            return min(seconds, learn(genes[:count], batch, solver)[0])
    return None


def main() -> None:
    warnings.simplefilter("ignore")
    genes = np.load(sys.argv[1])
    batch = int(sys.argv[2])
    learn(genes[:256], batch, "cd")
    solver = min(("cd", "lars"), key=lambda name: learn(genes[:512], batch, name)[0])
    seconds, atoms = min((learn(genes, batch, solver) for _ in range(3)), key=lambda run: run[0])
    explained = explain(genes, atoms)
    reached = reach_target(genes, batch, solver) if explained >= TARGET else None
    print(json.dumps({"seconds": seconds, "explained": explained, "reached": reached}))


if __name__ == "__main__":
    main()
