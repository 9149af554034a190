"""Races Adit's map against somoclu and fastersom, on the same data and threads."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from environment import make_environment
from map_cases import EPOCHS, Case, Table, list_cases, measure_quality, standardise

KEYS = ("shuttle", "wide", "large-map", "many-rows")
PEERS = ("somoclu", "fastersom")
ADIT_REPEATS = 5


@dataclass(frozen=True)
class Result:
    program: str
    threads: int
    seconds: float
    epochs_run: int
    codebook: Table  # in z-scores


def run_adit(program: Path, case: Case, folder: Path, thread_counts: list[int]) -> list[Result]:
    """The median time of fitting and evaluating, from the raw table in memory.

    The thread counts take turns, so that a busy spell of the machine slows them alike.
    """
    command = [str(program), "som", str(folder / "table.tsv"), "--preset", "paper", "--json"]
    command += ["--width", str(case.side), "--epochs", str(EPOCHS), "--threads"]
    seconds: dict[int, list[float]] = {threads: [] for threads in thread_counts}
    for threads in thread_counts * ADIT_REPEATS:
        output = subprocess.check_output([*command, str(threads)], env=make_environment(threads))
        report = json.loads(output)
        seconds[threads].append(report["timing"]["fit"] + report["timing"]["evaluate"])

    units = np.array(report["tables"]["codebook"]["rows"])[:, -case.table.shape[1] :]
    codebook = (units - case.table.mean(axis=0)) / case.table.std(axis=0, ddof=1)
    return [
        Result(f"Adit, {report['kernels']}", threads, statistics.median(times), EPOCHS, codebook)
        for threads, times in seconds.items()
    ]


def run_peer(peer: str, case: Case, folder: Path, threads: int, budget: float) -> Result:
    script = Path(__file__).with_name("map_peer.py")
    subprocess.run(
        [sys.executable, str(script), peer, str(folder), str(case.side), str(budget)],
        env=make_environment(threads),
        stdout=subprocess.DEVNULL,
        check=True,
    )
    timing = json.loads((folder / "time.json").read_text())
    codebook = np.load(folder / "codebook.npy").astype(np.float64)
    return Result(f"{peer} {version(peer)}", threads, timing["seconds"], timing["epochs"], codebook)


def print_result(result: Result, adit: Result, case: Case) -> None:
    quantization, topographic = measure_quality(standardise(case.table), result.codebook, case.side)
    note = (
        f"  time scaled from {result.epochs_run} epochs; errors after those"
        if result.epochs_run < EPOCHS
        else ""
    )
    print(
        f"  {result.program:<18}{result.threads:>8}{result.seconds:>11.3f}"
        f"{result.seconds / adit.seconds:>10.2f}×{quantization:>10.4f}{topographic:>8.3f}{note}",
        flush=True,
    )


def race(case: Case, folder: Path, arguments: argparse.Namespace) -> None:
    rows, columns = case.table.shape
    header = "\t".join(f"v{i + 1}" for i in range(columns))
    np.savetxt(folder / "table.tsv", case.table, "%.10g", "\t", header=header, comments="")
    np.save(folder / "rows.npy", standardise(case.table).astype(np.float32))

    print(f"\n{case.title}: {rows:,} × {columns}, map {case.side} × {case.side}, {EPOCHS} epochs")
    print(f"  {'program':<18}{'threads':>8}{'seconds':>11}{'÷ Adit':>11}{'quant.':>10}{'topo.':>8}")
    program = arguments.build / "app" / "adit-cli"
    ours = run_adit(program, case, folder, sorted({arguments.threads, 1}, reverse=True))
    adit = ours[0]
    for result in ours:
        print_result(result, adit, case)
    for peer in () if arguments.no_peers else PEERS:
        print_result(run_peer(peer, case, folder, arguments.threads, arguments.budget), adit, case)


def race_all(arguments: argparse.Namespace) -> None:
    for case in list_cases(arguments.faces):
        if case.key in arguments.only:
            with tempfile.TemporaryDirectory() as folder:
                race(case, Path(folder), arguments)
