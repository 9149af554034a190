"""Times one peer's k-means in a process of its own, on single-precision rows already in memory."""

import argparse
import json
import statistics
import time

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]

REPEATS = 5
PATIENCE = 6  # seconds, after which a slow peer is not timed again


def run_faiss(rows: Rows, start: Rows, steps: int) -> tuple[Rows, int]:
    import faiss

    model = faiss.Kmeans(
        rows.shape[1],
        len(start),
        niter=steps,
        min_points_per_centroid=1,
        max_points_per_centroid=len(rows),
    )
    model.train(rows, init_centroids=start)
    return model.centroids, len(model.obj)


def run_scikit_learn(rows: Rows, start: Rows, steps: int, algorithm: str) -> tuple[Rows, int]:
    from sklearn.cluster import KMeans

    model = KMeans(
        len(start), init=start, n_init=1, max_iter=steps, tol=0, algorithm=algorithm, copy_x=False
    )
    return model.fit(rows).cluster_centers_, model.n_iter_


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["faiss", "lloyd", "elkan"])
    parser.add_argument("arrays", help="an .npz of rows and start")
    parser.add_argument("steps", type=int)
    arguments = parser.parse_args()

    arrays = np.load(arguments.arrays)
    rows, start = (np.ascontiguousarray(arrays[name], np.float32) for name in ("rows", "start"))
    times = []
    for _ in range(1 + REPEATS):  # the first loads the library
        began = time.perf_counter()
        centres, steps = (
            run_faiss(rows, start.copy(), arguments.steps)
            if arguments.peer == "faiss"
            else run_scikit_learn(rows, start.copy(), arguments.steps, arguments.peer)
        )
        times.append(time.perf_counter() - began)
        if sum(times[1:]) > PATIENCE:
            break
    result = {"seconds": statistics.median(times[1:]), "steps": steps, "centres": centres.tolist()}
    print(json.dumps(result))


if __name__ == "__main__":
    main()
