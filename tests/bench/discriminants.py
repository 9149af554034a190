"""Races linear discriminant analysis against scikit-learn, on tables of the paper's five shapes."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from environment import make_environment

ROUNDS = 15
COVERTYPE_CLASSES = "211840,283301,35754,2747,9493,17367,20510"


@dataclass(frozen=True)
class Shape:
    title: str
    rows: int
    columns: int
    recipe: str  # for adit-cli generate


SHAPES = {
    "wave": Shape("Waveform", 500_000, 21, "waveform"),
    "wave-wide": Shape("Waveform with noise", 500_000, 121, "waveform --noise 100"),
    "wave-long": Shape("Waveform", 2_000_000, 21, "waveform"),
    "seven-classes": Shape(
        "Generated, with Covertype's 7 class sizes",
        581_012,
        52,
        f"unbalanced --columns 52 --shares {COVERTYPE_CLASSES}",
    ),
    "two-classes": Shape(
        "Generated, in classes of 5% and 95%",
        513_455,
        361,
        "unbalanced --columns 361 --shares 5,95",
    ),
}


def print_line(
    name: str, threads: int, seconds: float, ours: float, error: float, rest: str
) -> None:
    print(
        f"  {name:<28}{threads:>8}{seconds:>10.4f}{seconds / ours:>9.2f}×{error:>10.6f}  {rest}",
        flush=True,
    )


def time_adit(shape: Shape, folder: Path, arguments: argparse.Namespace) -> float:
    """Prints each strategy's median, and returns that of load balancing on all the threads."""
    table = folder / "table.tsv"
    generate = [arguments.build / "app" / "adit-cli", "generate", *shape.recipe.split()]
    subprocess.run([*generate, "--rows", str(shape.rows), "--out", table], check=True)

    timer = [arguments.build / "tests" / "bench-fits", table, folder / "numbers"]
    output = subprocess.check_output(
        [*timer, str(arguments.threads), str(ROUNDS)], env=make_environment(arguments.threads)
    )
    fits = defaultdict(list)
    for fit in map(json.loads, output.splitlines()):
        fits[fit["strategy"], fit["threads"]].append(fit)

    ours = float(statistics.median(fit["fit"] for fit in fits["balanced", arguments.threads]))
    for (strategy, threads), runs in fits.items():
        seconds = statistics.median(fit["fit"] for fit in runs)
        evaluation = statistics.median(fit["evaluate"] for fit in runs)
        rest = (
            f"{max(fit['bytes'] for fit in runs) / 1e6:.2f} MB working memory, "
            f"reads {8e-9 * shape.rows * shape.columns / seconds:.1f} GB/s, "
            f"then {evaluation:.2f} s for the report"
        )
        print_line(f"Adit, {strategy}", threads, seconds, ours, runs[0]["error_rate"], rest)
    return ours


def time_peer(shape: Shape, folder: Path, threads: int, ours: float) -> None:
    script = Path(__file__).with_name("discriminant_peer.py")
    peer = json.loads(
        subprocess.check_output(
            [sys.executable, script, folder / "numbers", str(shape.rows)],
            env=make_environment(threads),
        )
    )
    name = f"scikit-learn {version('scikit-learn')}"
    print_line(name, threads, peer["seconds"], ours, peer["error_rate"], peer["setting"])

    rate = shape.rows * shape.columns * (shape.columns + 1) / ours
    print(
        f"  Adit's cross-products: {rate / 1e9:.0f} GFLOP/s, "
        f"{rate / peer['dgemm_rate']:.0%} of NumPy's dgemm at {peer['dgemm_rate'] / 1e9:.0f}"
    )


def race_all(arguments: argparse.Namespace) -> None:
    for key, shape in SHAPES.items():
        if key not in arguments.only:
            continue
        print(f"\n{shape.title}: {shape.rows:,} × {shape.columns}, linear discriminant analysis")
        print(
            f"  {'program':<28}{'threads':>8}{'fit, s':>10}{'÷ Adit':>10}{'error':>10}", flush=True
        )
        with tempfile.TemporaryDirectory() as folder:
            ours = time_adit(shape, Path(folder), arguments)
            if not arguments.no_peers:
                time_peer(shape, Path(folder), arguments.threads, ours)
