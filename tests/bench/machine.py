"""Measures what the machine can do at most: arithmetic, reading memory, and getting fresh memory.

It runs as a script of its own, so that NumPy has the threads and the settings of the peers.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from environment import make_environment

KEYS = ("limits",)
REPEATS = 5
SIDE = 3000
BYTES = 1 << 30


def time_best(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def rate_products(precision: type[np.floating]) -> float:
    left, right, product = np.random.default_rng(1).normal(size=(3, SIDE, SIDE)).astype(precision)
    return 2 * SIDE**3 / time_best(lambda: np.matmul(left, right, out=product))


def print_limits(threads: int) -> None:
    parts = np.empty(BYTES, np.uint8).reshape(1024, -1)
    shares = np.array_split(parts, threads)
    with ThreadPoolExecutor(threads) as pool:
        fresh = time_best(lambda: list(pool.map(lambda share: share.fill(1), shares)), 1)
        read = time_best(lambda: list(pool.map(np.max, shares)))
    print(
        f"\nThe machine on {threads} threads: sgemm {rate_products(np.float32) / 1e9:.0f} and "
        f"dgemm {rate_products(np.float64) / 1e9:.0f} GFLOP/s; it reads {BYTES / read / 1e9:.1f} "
        f"GB/s, and fills fresh memory at {BYTES / fresh / 1e9:.1f} GB/s."
    )


def measure(arguments: argparse.Namespace) -> None:
    if "limits" in arguments.only:
        command = [sys.executable, __file__, str(arguments.threads)]
        subprocess.run(command, env=make_environment(arguments.threads), check=True)


if __name__ == "__main__":
    print_limits(int(sys.argv[1]))
