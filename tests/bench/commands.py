"""Times whole commands, from a file to its tables and PNG figures, with each set of kernels."""

import argparse
import json
import resource
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from environment import make_environment
from map_cases import SHUTTLE

REPEATS = 5
KERNELS = ("avx512", "avx2")


@dataclass(frozen=True)
class Job:
    title: str
    recipe: str | None  # for adit-cli generate; None for Shuttle
    command: str


@dataclass(frozen=True)
class Timing:
    whole: float
    fit: float
    alone: float  # of the whole, with all threads but one asleep


WAVEFORM = "waveform --rows 500000"
JOBS = {
    "whole-som": Job("Map of Shuttle, 30 × 30", None, "som --preset paper --width 30 --epochs 250"),
    "whole-lda": Job("Discriminants, 500,000 × 21", WAVEFORM, "lda --target class"),
    "whole-kmeans": Job("50 clusters of the same", WAVEFORM, "kmeans --clusters 50 --target class"),
    "whole-pca": Job("Its principal components", WAVEFORM, "pca --target class"),
    "whole-mlp": Job(
        "Network 64-136-3, 50,000 rows",
        "waveform --rows 50000 --noise 43",
        "mlp --target class --hidden 136 --batch 256 --epochs 20",
    ),
    "whole-bicluster": Job(
        "Biclusters, 56 × 12,625",
        "blobs --rows 56 --columns 12625 --separation 100",
        "bicluster --target class --atoms 3 --batch 64",
    ),
}
KEYS = tuple(JOBS)


def count_processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(command: list[str | Path], kernels: str, threads: int) -> Timing | None:
    """None if the processor lacks those kernels."""
    environment = make_environment(threads) | {
        "ADIT_KERNELS": kernels,
        "OMP_WAIT_POLICY": "passive",
    }
    with tempfile.TemporaryDirectory() as folder:
        used, start = count_processor_time(), time.perf_counter()
        run = subprocess.run(
            [*command, f"--threads={threads}", "--json", "--out", Path(folder) / "out"],
            env=environment,
            capture_output=True,
            check=False,
        )
        whole, used = time.perf_counter() - start, count_processor_time() - used
    if b"ADIT_KERNELS" in run.stderr:
        return None
    run.check_returncode()
    alone = (threads * whole - used) / (threads - 1) if threads > 1 else whole
    return Timing(whole, json.loads(run.stdout)["timing"]["fit"], alone)


def race(job: Job, folder: Path, arguments: argparse.Namespace) -> None:
    program = arguments.build / "app" / "adit-cli"
    table = folder / "table.tsv" if job.recipe else SHUTTLE
    if job.recipe:
        subprocess.run([program, "generate", *job.recipe.split(), "--out", table], check=True)

    method, *settings = job.command.split()
    timings: dict[str, list[Timing]] = {}
    for kernels in KERNELS * REPEATS:
        if timing := time_once([program, method, table, *settings], kernels, arguments.threads):
            timings.setdefault(kernels, []).append(timing)
    for kernels, runs in timings.items():
        print(
            f"  {job.title:<32}{kernels:>8}{statistics.median(run.whole for run in runs):>9.3f}"
            f"{statistics.median(run.fit for run in runs):>9.3f}"
            f"{statistics.median(run.alone for run in runs):>9.3f}",
            flush=True,
        )


def race_all(arguments: argparse.Namespace) -> None:
    jobs = [job for key, job in JOBS.items() if key in arguments.only]
    if jobs:
        print("\nFrom a file to its figures, in seconds")
        print(f"  {'job':<32}{'kernels':>8}{'whole':>9}{'fit':>9}{'serial':>9}")
    for job in jobs:
        with tempfile.TemporaryDirectory() as folder:
            race(job, Path(folder), arguments)
