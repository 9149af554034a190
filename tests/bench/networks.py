"""Races the network against scikit-learn and PyTorch, with the same layers, batch and epochs."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from environment import make_environment
from network_peer import Plan

PAPER_SHAPE = (91_100, 64)
PAPER_PLANS = {
    "network-whole": Plan([136], "logistic", "momentum", 0.5, PAPER_SHAPE[0], 100),
    "network-32": Plan([136], "logistic", "adam", 0.003, 32, 5),
    "network-256": Plan([136], "logistic", "adam", 0.003, 256, 20),
}
LETTER_PLAN = Plan([128, 128], "relu", "adam", 0.003, 256, 1)
LETTER_ROWS = 16_000
LETTER_ERROR = 0.05
MOST_LETTER_EPOCHS = 100
KEYS = (*PAPER_PLANS, "network-letter")
PEERS = ("sklearn", "torch")
REPEATS = 5


@dataclass(frozen=True)
class Result:
    seconds: float
    error: float


Racer = Callable[[Plan], Result]


def make_paper_table() -> pl.DataFrame:
    """Two classes on either side of a curved surface, with a tenth as many rows again to test."""
    rows = (
        np.random.default_rng(1).normal(size=(PAPER_SHAPE[0] * 11 // 10, PAPER_SHAPE[1])).round(4)
    )
    classes = rows[:, :8].sum(axis=1) + rows[:, 8] * rows[:, 9] > 0
    return pl.from_numpy(rows, orient="row").insert_column(
        0, pl.Series("class", classes.astype(int))
    )


def save(table: pl.DataFrame, count: int, folder: Path) -> None:
    """The first `count` rows are for training. The peers get z-scores in single precision."""
    table = table.rename({table.columns[0]: "class"})
    table[:count].write_csv(folder / "training.tsv", separator="\t")
    table[count:].write_csv(folder / "test.tsv", separator="\t")

    classes = np.unique(table["class"].to_numpy(), return_inverse=True)[1]
    rows = table.drop("class").to_numpy(order="c")
    rows = ((rows - rows[:count].mean(axis=0)) / rows[:count].std(axis=0)).astype(np.float32)
    np.savez(
        folder / "arrays.npz",
        rows=rows[:count],
        classes=classes[:count],
        test_rows=rows[count:],
        test_classes=classes[count:],
    )


def run_adit(build: Path, folder: Path, threads: int, *flags: str) -> Any:
    command: list[str | Path] = [
        build / "app" / "adit-cli",
        "mlp",
        folder / "training.tsv",
        "--json",
    ]
    command += ["--target=class", f"--test={folder / 'test.tsv'}", f"--threads={threads}", *flags]
    return json.loads(subprocess.check_output(command, env=make_environment(threads)))


def time_adit(build: Path, folder: Path, threads: int, plan: Plan) -> Result:
    settings = asdict(plan) | {
        "hidden": ",".join(map(str, plan.hidden)),
        "decay": 0,
        "validation": 0,
    }
    report = run_adit(build, folder, threads, *(f"--{k}={v}" for k, v in settings.items()))
    return Result(report["timing"]["fit"], report["summary"]["test_error_rate"])


def time_peer(peer: str, folder: Path, threads: int, plan: Plan) -> Result:
    script = Path(__file__).with_name("network_peer.py")
    command: list[str | Path] = [
        sys.executable,
        script,
        peer,
        folder / "arrays.npz",
        json.dumps(asdict(plan)),
    ]
    return Result(**json.loads(subprocess.check_output(command, env=make_environment(threads))))


def list_racers(folder: Path, arguments: argparse.Namespace) -> dict[str, Racer]:
    racers: dict[str, Racer] = {
        "Adit": partial(time_adit, arguments.build, folder, arguments.threads),
        "1 thread": partial(time_adit, arguments.build, folder, 1),
    }
    for peer in () if arguments.no_peers else PEERS:
        racers[peer] = partial(time_peer, peer, folder, arguments.threads)
    return racers


def race(title: str, racers: dict[str, Racer], plans: dict[str, Plan]) -> None:
    """The racers take turns, so that a slow minute of the machine falls on them all."""
    rounds = [{name: racer(plans[name]) for name, racer in racers.items()} for _ in range(REPEATS)]
    seconds = {name: statistics.median(r[name].seconds for r in rounds) for name in racers}

    print(f"  {title}")
    for name, time in seconds.items():
        print(
            f"    {name:<10}{plans[name].epochs:>5} epochs{time:>9.3f} s"
            f"{time / seconds['Adit']:>7.2f}×   test error {rounds[0][name].error:.4f}",
            flush=True,
        )


def reach_error(racer: Racer) -> Plan:
    """With the fewest epochs, in steps of two, after which the test error is low enough."""
    plans = (replace(LETTER_PLAN, epochs=epochs) for epochs in range(10, MOST_LETTER_EPOCHS, 2))
    return next(plan for plan in plans if racer(plan).error <= LETTER_ERROR)


def race_all(arguments: argparse.Namespace) -> None:
    plans = [plan for key, plan in PAPER_PLANS.items() if key in arguments.only]
    has_letter = "network-letter" in arguments.only
    if has_letter and not arguments.letter:
        print("\nThe network on Letter is left out: name its table with --letter.")
    if not plans and not (has_letter and arguments.letter):
        return

    print(
        f"\nThe network, against scikit-learn {version('scikit-learn')} "
        f"and PyTorch {version('torch')}"
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        racers = list_racers(folder, arguments)
        save(make_paper_table(), PAPER_SHAPE[0], folder)
        for plan in plans:
            race(f"64-136-1 in batches of {plan.batch:,}", racers, dict.fromkeys(racers, plan))
        if has_letter and arguments.letter:
            save(pl.read_csv(arguments.letter, separator="\t"), LETTER_ROWS, folder)
            reached = {name: reach_error(racer) for name, racer in racers.items()}
            race(f"Letter, to a test error of {LETTER_ERROR:.0%}", racers, reached)
