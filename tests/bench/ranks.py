"""Two MPI ranks of one thread against one serial run, with adit-cli's own scaling study."""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "resources" / "samples"
NETWORK = "--target class --hidden 136"

# For each: the table (Shuttle, or the options that generate it), and the job.
CASES = {
    "ranks-som": ("waveform --rows 200000", "som --width 30 --height 30 --epochs 100"),
    "ranks-shuttle": ("", "som --width 60 --height 60 --epochs 400"),
    "ranks-kmeans": (
        "waveform --rows 400000 --noise 20",
        "kmeans --clusters 256 --restarts 1 --iterations 60 --tolerance 0",
    ),
    "ranks-full-batch": (
        "waveform --rows 50000 --noise 43",
        f"mlp {NETWORK} --batch 50000 --epochs 150",
    ),
    "ranks-mini-batch": (
        "waveform --rows 50000 --noise 43",
        f"mlp {NETWORK} --batch 256 --epochs 100",
    ),
    "ranks-lda": ("waveform --rows 250000 --noise 340", "lda --target class"),
}
KEYS = (*CASES, "ranks-start", "ranks-link", "ranks-memory")


def read_rows(report: dict[str, Any], name: str) -> list[dict[str, Any]]:
    table = report["tables"][name]
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def ask(*command: str | Path, **variables: str) -> dict[str, Any]:
    output = subprocess.check_output([*command, "--json"], env=os.environ | variables)
    report: dict[str, Any] = json.loads(output)
    return report


def make_table(cli: Path, recipe: str, folder: str) -> Path:
    if not recipe:
        return SAMPLES / "shuttle.tsv"
    path = Path(folder) / "table.tsv"
    subprocess.run([cli, "generate", *recipe.split(), "--out", path], check=True)
    return path


def print_study(report: dict[str, Any]) -> None:
    tables = (read_rows(report, name) for name in ("time", "efficiency", "phases"))
    for seconds, efficiency, phases in zip(*tables, strict=True):
        print(
            f"  {seconds['series']:7} × {seconds['workers']}: {seconds['median']:5.2f} s "
            f"({seconds['least']:.2f} to {seconds['most']:.2f}), "
            f"efficiency {efficiency['median']:4.0%}; start {phases['start']:.2f} s, "
            f"transfer {phases['transfer']:.2f} s, waiting {phases['waiting']:.2f} s",
            flush=True,
        )


def time_start(cli: Path) -> None:
    """The whole command on a job of no length, less the same command without ranks."""

    def measure(*options: str) -> float:
        started = time.perf_counter()
        ask(cli, "kmeans", SAMPLES / "iris.tsv", "--clusters=3", "--threads=1", *options)
        return time.perf_counter() - started

    costs = [measure("--ranks=2") - measure() for _ in range(15)]
    print(f"  {statistics.median(costs):.3f} s (at most {max(costs):.3f} s)")


def time_link(cli: Path, folder: str) -> None:
    """The map paper's job on two namespaces, which share this computer's cores."""
    script = """
        [ -n "${ADIT_TEST_NETWORK:-}" ] || { echo {}; exit; }
        "$0" profiles save link --hosts 10.77.0.1,10.77.0.2 --interface eth0 \
            --launcher "$ADIT_TEST_LAUNCHER" >/dev/null
        exec "$0" scaling som "$@" --profile link --over ranks --counts 2"""
    job = (SAMPLES / "shuttle.tsv", "--width=30", "--height=30", "--epochs=250")
    for rate in ("", "100mbit"):
        wrapper = (ROOT / "tests" / "on-hosts", "sh", "-c", script, cli)
        report = ask(*wrapper, *job, RATE=rate, XDG_CONFIG_HOME=folder)
        print(f" link: {rate or 'unlimited'}" if report else " skipped: no network namespaces")
        if report:
            print_study(report)


def measure_memory(cli: Path, folder: str) -> None:
    """The peak of each of four ranks, for a table of 400 MB as numbers."""
    table = make_table(cli, "waveform --rows 500000 --noise 79", folder)
    worker = Path(folder) / "worker"
    worker.write_text('#!/bin/sh\nln -sfn /proc/$$ "$0-$PMI_RANK"\nexec "$REAL" "$@"\n')
    worker.chmod(0o700)
    variables = os.environ | {"ADIT_WORKER": str(worker), "REAL": str(cli.with_name("adit-worker"))}
    for options in ((), ("--shared-file",)):
        command = (str(cli), "lda", str(table), "--target=class", "--ranks=4", *options)
        peaks = [0.0] * 4
        with subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                time.sleep(0.005)
                for rank in range(4):
                    with contextlib.suppress(OSError, IndexError):
                        status = Path(f"{worker}-{rank}/status").read_text()
                        peaks[rank] = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        listed = ", ".join(f"{peak:.0f}" for peak in peaks)
        print(f"  {'shared file' if options else 'dealt rows'}: {listed} MB")


def race_all(arguments: argparse.Namespace) -> None:
    cli = arguments.build / "app" / "adit-cli"
    for key in (key for key in KEYS if key in arguments.only):
        print(f"\n{key}", *filter(None, CASES.get(key, ())), sep="; ", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            if key == "ranks-start":
                time_start(cli)
            elif key == "ranks-link":
                time_link(cli, folder)
            elif key == "ranks-memory":
                measure_memory(cli, folder)
            else:
                recipe, job = CASES[key]
                study = ("--over=both", "--counts=2", "--repeats=5")
                print_study(
                    ask(cli, "scaling", *job.split(), make_table(cli, recipe, folder), *study)
                )
