"""Dictionary learning against scikit-learn's MiniBatchDictionaryLearning: one pass, three atoms."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from environment import make_environment
from numpy.typing import NDArray

KEYS = ("bicluster-56x12625", "bicluster-lung")
ATOMS = 3
TARGET = 0.55
FIRST_COUNT = 64
REPEATS = 3


class Lap(NamedTuple):
    """Learning from the first so many genes, and what the atoms then explain of all."""

    genes: int
    seconds: float
    explained: float


def run_course(run_lap: Callable[[int], Lap], genes: int) -> list[Lap]:
    """The whole pass, and then the first of 64, 128, … genes that reaches the target, if any does.

    Both programs are measured by this, and get the best of their times.
    """

    def repeat(count: int) -> Lap:
        return min(run_lap(count) for _ in range(REPEATS))

    whole = repeat(genes)
    count = FIRST_COUNT
    while count < genes and run_lap(count).explained < TARGET:
        count *= 2
    if count < genes:
        return [whole, repeat(count)]
    return [whole, whole] if whole.explained >= TARGET else [whole]


def make_genes() -> NDArray[np.float64]:
    """Synthetic: a fifth of the genes follow each of three groups of subjects."""
    random = np.random.default_rng(1)
    groups = np.arange(56) % 4 == np.arange(3)[:, None]
    effects = random.normal(0, 2, (12625, 3)) * (random.random((12625, 3)) < 0.2)
    genes: NDArray[np.float64] = effects @ groups + random.normal(0, 0.6, (12625, 56))
    return genes


def run_adit(arguments: argparse.Namespace, table: Path, batch: int, count: int) -> Lap:
    """However few genes it learns from, it centres and packs them all, and starts from all."""
    command = [arguments.build / "app" / "adit-cli", "bicluster", table, "--passes=1", "--json"]
    command += [f"--atoms={ATOMS}", f"--batch={batch}", f"--stop-after={count}"]
    command += [f"--threads={arguments.threads}"]
    report = json.loads(subprocess.check_output(command, env=make_environment(arguments.threads)))
    return Lap(count, report["timing"]["fit"], report["summary"]["explained"])


def run_peer(arguments: argparse.Namespace, arrays: Path, batch: int) -> list[Lap]:
    script = Path(__file__).with_name("bicluster_peer.py")
    command: list[str | Path] = [sys.executable, script, arrays, str(batch)]
    output = subprocess.check_output(command, env=make_environment(arguments.threads))
    return [Lap(*lap) for lap in json.loads(output)]


def print_laps(name: str, laps: list[Lap], own: list[Lap]) -> None:
    for place, lap in enumerate(laps):
        ratio = f"{lap.seconds / own[place].seconds:8.1f}×" if place < len(own) else ""
        print(
            f"    {name:<14}{f'to {TARGET}' if place else 'one pass':<10}{lap.genes:>7,} genes"
            f"{1000 * lap.seconds:10.1f} ms{lap.genes / lap.seconds:11,.0f} genes/s"
            f"   explains {lap.explained:.3f}{ratio}",
            flush=True,
        )


def race(genes: NDArray[np.float64], arguments: argparse.Namespace, folder: Path) -> None:
    table, arrays = folder / "genes.tsv", folder / "genes.npy"
    names = "\t".join(f"g{gene}" for gene in range(len(genes)))
    np.savetxt(table, genes.T, delimiter="\t", header=names, comments="")
    centred = genes - genes.mean(axis=1, keepdims=True)
    np.save(arrays, np.ascontiguousarray(centred * 0.6 / np.sqrt(np.mean(centred**2))))

    for batch in (1, 4, 64):
        print(f"  batches of {batch}")
        own = run_course(partial(run_adit, arguments, table, batch), len(genes))
        print_laps("Adit", own, own)
        if not arguments.no_peers:
            print_laps("scikit-learn", run_peer(arguments, arrays, batch), own)


def race_all(arguments: argparse.Namespace) -> None:
    for key in (key for key in KEYS if key in arguments.only):
        print(f"\n{key}")
        if key == "bicluster-lung" and not arguments.lung:
            print("  skipped: name the table with --lung")
            continue
        genes = make_genes()
        if key == "bicluster-lung":
            cells = np.loadtxt(arguments.lung, dtype=str, delimiter="\t", skiprows=1)
            genes = cells[:, 2:].astype(float).T
        with tempfile.TemporaryDirectory() as folder:
            race(genes, arguments, Path(folder))
