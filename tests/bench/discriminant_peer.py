"""Times scikit-learn on one table, in a process of its own, and measures the rate of dgemm.

It gets doubles and whole-number classes that are already in memory, and the fastest of its solvers
and of the two orders of an array.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

REPEATS = 5
DGEMM_SIDE = 3000


def clock(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", help="doubles, a column after another, with the classes last")
    parser.add_argument("rows", type=int)
    arguments = parser.parse_args()

    columns = np.fromfile(arguments.numbers).reshape(-1, arguments.rows)
    classes = columns[-1].astype(np.int64)
    tables = {"by columns": columns[:-1].T, "by rows": np.ascontiguousarray(columns[:-1].T)}
    fits = {
        (solver, order): partial(LinearDiscriminantAnalysis(solver=solver).fit, table, classes)
        for solver in ("svd", "lsqr", "eigen")
        for order, table in tables.items()
    }
    solver, order = min(fits, key=lambda setting: clock(fits[setting]))
    fit = fits[solver, order]

    square = np.random.default_rng(1).normal(size=(DGEMM_SIDE, DGEMM_SIDE))
    multiply = partial(np.matmul, square, square.copy(), out=square.copy())
    result = {
        "seconds": statistics.median(clock(fit) for _ in range(REPEATS)),
        "setting": f"{solver}, stored {order}",
        "error_rate": 1 - fit().score(tables[order], classes),
        "dgemm_rate": 2
        * DGEMM_SIDE**3
        / statistics.median(clock(multiply) for _ in range(REPEATS)),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
