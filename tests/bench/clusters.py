"""Races k-means against scikit-learn and faiss, from the same start and for the same steps."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from environment import make_environment
from map_cases import FACES_SHAPE, Table, make_stand_in_faces, read_columns

REPEATS = 5
MILLION = 1_000_000
GRID_ROWS = {"grid-10k": 10_000, "grid-100k": 100_000, "grid-1m": MILLION}
KEYS = (*GRID_ROWS, "letter", "faces", "noise")
PEERS = ("lloyd", "elkan", "faiss")
SAME_WCSS = 1e-3


@dataclass(frozen=True)
class Case:
    key: str
    title: str
    clusters: int
    make: Callable[[], Table]


@dataclass(frozen=True)
class Result:
    seconds: float
    steps: int
    centres: Table


def make_overlapping(rows: int, columns: int, clusters: int) -> Table:
    """Normal clusters of deviation 1, around centres that are normal with a deviation of 1.5."""
    random = np.random.default_rng(1)
    centres = random.normal(0, 1.5, (clusters, columns))
    return (
        centres[random.integers(clusters, size=rows)] + random.normal(size=(rows, columns))
    ).round(4)


def make_noise() -> Table:
    return np.random.default_rng(1).uniform(size=(MILLION, 16)).round(4)


def list_cases(arguments: argparse.Namespace) -> Iterator[Case]:
    for (key, rows), columns, k in product(GRID_ROWS.items(), (4, 8, 16), (25, 50, 100)):
        yield Case(key, "Overlapping", k, partial(make_overlapping, rows, columns, k))
    if arguments.letter:
        yield Case("letter", "Letter", 26, partial(read_columns, arguments.letter, range(1, 17)))
    if arguments.faces:
        pixels = range(1, 1 + FACES_SHAPE[1])
        yield Case("faces", "CBCL faces", 50, partial(read_columns, arguments.faces, pixels))
    else:
        yield Case("faces", "Synthetic faces", 50, make_stand_in_faces)
    yield Case("noise", "Uniform noise", 100, make_noise)


def pick_start(rows: Table, clusters: int) -> Table:
    """Random rows, moved a little: whole numbers tie, and each program breaks ties its own way."""
    random = np.random.default_rng(2)
    start = random.choice(rows, clusters, replace=False)
    return np.asarray(start + random.normal(0, 0.01 * rows.std(), start.shape))


def sum_squares(rows: Table, centres: Table) -> float:
    """In double precision, and in the same way for every program."""
    squares = float((rows**2).sum())
    for block in np.array_split(rows, len(rows) // 10_000 + 1):
        squares += float(((centres**2).sum(axis=1) - 2 * block @ centres.T).min(axis=1).sum())
    return squares


def time_adit(folder: Path, device: str, arguments: argparse.Namespace) -> Result | None:
    """None if there is no such device."""
    command = [
        *(arguments.build / "app" / "adit-cli", "kmeans", folder / "rows.tsv", "--json"),
        *("--init-from", folder / "start.tsv", "--scale=none", "--tolerance=0"),
        *(
            f"--iterations={arguments.steps}",
            f"--threads={arguments.threads}",
            f"--device={device}",
        ),
    ]
    environment = make_environment(arguments.threads)
    reports = []
    for _ in range(REPEATS):
        run = subprocess.run(command, env=environment, capture_output=True, check=device == "cpu")
        if run.returncode:
            return None
        reports.append(json.loads(run.stdout))
    return Result(
        statistics.median(r["timing"]["fit"] - r["timing"].get("compile", 0) for r in reports),
        reports[0]["summary"]["iterations"],
        np.array(reports[0]["tables"]["centres"]["rows"])[:, 2:],
    )


def time_peer(folder: Path, peer: str, steps: int, threads: int) -> Result:
    script = Path(__file__).with_name("cluster_peer.py")
    command: list[str | Path] = [sys.executable, script, peer, folder / "arrays.npz", str(steps)]
    result = json.loads(subprocess.check_output(command, env=make_environment(threads)))
    return Result(result["seconds"], result["steps"], np.array(result["centres"]))


def race(case: Case, folder: Path, arguments: argparse.Namespace) -> float | None:
    """Prints a line, and returns how many times as long the fastest peer takes."""
    rows = case.make()
    start = pick_start(rows, case.clusters)
    np.savez(folder / "arrays.npz", rows=rows, start=start)
    for name, table in (("rows", rows), ("start", start)):
        pl.from_numpy(table, orient="row").write_csv(folder / f"{name}.tsv", separator="\t")
    os.sync()  # or the disk's work would fall on whoever runs first

    ours = time_adit(folder, "cpu", arguments)
    assert ours
    others = {"opencl": time_adit(folder, "opencl", arguments)}
    for peer in () if arguments.no_peers else PEERS:
        others[peer] = time_peer(folder, peer, ours.steps, arguments.threads)

    squares = sum_squares(rows, ours.centres)
    ran = {name: result for name, result in others.items() if result}
    gap = max((abs(sum_squares(rows, r.centres) / squares - 1) for r in ran.values()), default=0)
    ratio = min((ran[name].seconds / ours.seconds for name in PEERS if name in ran), default=None)
    times = (f"{ran[name].seconds * 1e3:.1f}" if name in ran else "" for name in ("opencl", *PEERS))
    print(
        f"  {case.title:<16}{len(rows):>10,}{rows.shape[1]:>5}{case.clusters:>5}{ours.steps:>6}"
        f"{ours.seconds * 1e3:>9.1f}{''.join(f'{time:>9}' for time in times)}"
        f"{f'{ratio:.1f}×' if ratio else '':>9}{gap:>10.0e}",
        *(["another wcss"] if gap > SAME_WCSS else []),
        *(f"{name}: {r.steps} steps" for name, r in ran.items() if r.steps != ours.steps),
        flush=True,
    )
    return ratio


def race_all(arguments: argparse.Namespace) -> None:
    cases = [case for case in list_cases(arguments) if case.key in arguments.only]
    if "letter" in arguments.only and not arguments.letter:
        print("\nLetter is left out: name its table with --letter.")
    if not cases:
        return

    print(
        f"\nk-means, in ms. Lloyd and Elkan are scikit-learn {version('scikit-learn')}'s, "
        f"and faiss is {version('faiss-cpu')}. OpenCL, less compiling, is the default device of:"
    )
    subprocess.run([arguments.build / "app" / "adit-cli", "devices"], check=True)
    print(
        f"\n  {'table':<16}{'rows':>10}{'cols':>5}{'k':>5}{'steps':>6}{'Adit':>9}{'OpenCL':>9}"
        f"{'Lloyd':>9}{'Elkan':>9}{'faiss':>9}{'÷ Adit':>9}{'wcss gap':>10}"
    )
    ratios = []
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            ratio = race(case, Path(folder), arguments)
        if ratio and case.key == "grid-1m":
            ratios.append(ratio)
    if ratios:
        print(
            f"  Geometric mean on the grid's million rows: {statistics.geometric_mean(ratios):.1f}×"
        )
