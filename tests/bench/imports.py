"""Races the importer against polars' read_csv, on files that are in the page cache."""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import polars as pl
from environment import make_environment

ROUNDS = 7


@dataclass(frozen=True)
class Shape:
    title: str
    rows: int
    columns: int
    draw: Callable[[np.random.Generator, tuple[int, int]], np.ndarray]
    has_peer: bool = True


def draw_pixels(random: np.random.Generator, size: tuple[int, int]) -> np.ndarray:
    return random.integers(0, 256, size, dtype=np.uint8)


def draw_decimals(random: np.random.Generator, size: tuple[int, int]) -> np.ndarray:
    return random.normal(2, 2, size).round(4)


def draw_doubles(random: np.random.Generator, size: tuple[int, int]) -> np.ndarray:
    return random.normal(2, 2, size)


SHAPES = {
    "integers": Shape("Integers from 0 to 255", 513_455, 362, draw_pixels),
    "decimals": Shape("Decimals with 4 places", 2_000_000, 22, draw_decimals),
    "doubles": Shape("Decimals with every digit", 2_000_000, 22, draw_doubles),
    "fewer-rows": Shape("A tenth of the rows", 200_000, 22, draw_decimals, False),
    "more-columns": Shape("Ten times its columns", 200_000, 220, draw_decimals, False),
    "genes": Shape("A table of genes", 56, 12_625, draw_decimals, False),
    "more-genes": Shape("Ten times its columns", 56, 126_250, draw_decimals, False),
}


def race(shape: Shape, table: Path, arguments: argparse.Namespace) -> None:
    values = shape.draw(np.random.default_rng(1), (shape.rows, shape.columns))
    pl.from_numpy(values, orient="row").write_csv(table, separator="\t")
    megabytes = table.stat().st_size / 1e6
    print(f"\n{shape.title}: {shape.rows:,} × {shape.columns:,}, {megabytes:.0f} MB of text")
    print(
        f"  {'program':<32}{'read, s':>9}{'÷ Adit':>9}{'MB/s':>7}{'table, MB':>11}{'peak, MB':>10}"
    )

    timer = [arguments.build / "tests" / "bench-import", table]
    peer = [sys.executable, Path(__file__).with_name("import_peer.py"), table]
    commands = {"Adit": [*timer, str(arguments.threads)], "Adit, 1 thread": [*timer, "1"]}
    for setting in ("defaults", "types given") if shape.has_peer and not arguments.no_peers else ():
        commands[f"polars {version('polars')}, {setting}"] = [*peer, setting]

    # The programs take turns, so that a busy spell of the machine slows them alike. Each timed run
    # follows one of the same program, since memory that has just been freed is quicker to get.
    environment = make_environment(arguments.threads)
    rounds = [
        {
            name: json.loads([subprocess.check_output(line, env=environment) for _ in range(2)][-1])
            for name, line in commands.items()
        }
        for _ in range(ROUNDS)
    ]
    ours = statistics.median(one["Adit"]["seconds"] for one in rounds)
    for name, last in rounds[-1].items():
        if not math.isclose(last["sum"], values.sum(dtype=float), rel_tol=1e-9):
            sys.exit(f"{name} read other numbers than were written.")
        seconds = statistics.median(one[name]["seconds"] for one in rounds)
        print(
            f"  {name:<32}{seconds:>9.3f}{seconds / ours:>8.2f}×{megabytes / seconds:>7.0f}"
            f"{last['table'] / 1e6:>11.0f}{last['peak'] / 1e6:>10.0f}",
            flush=True,
        )


def race_all(arguments: argparse.Namespace) -> None:
    for key, shape in SHAPES.items():
        if key in arguments.only:
            with tempfile.TemporaryDirectory() as folder:
                race(shape, Path(folder) / "table.tsv", arguments)
