"""Dictionary learning against scikit-learn's MiniBatchDictionaryLearning: one pass, three atoms."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from environment import make_environment

KEYS = ("bicluster-56x12625", "bicluster-lung")


def make_genes() -> NDArray[np.float64]:
    """Synthetic: a fifth of the genes follow each of three groups of subjects."""
    random = np.random.default_rng(1)
    groups = np.arange(56) % 4 == np.arange(3)[:, None]
    effects = random.normal(0, 2, (12625, 3)) * (random.random((12625, 3)) < 0.2)
    genes: NDArray[np.float64] = effects @ groups + random.normal(0, 0.6, (12625, 56))
    return genes


def race(genes: NDArray[np.float64], arguments: argparse.Namespace, folder: Path) -> None:
    table, arrays = folder / "genes.tsv", folder / "genes.npy"
    names = "\t".join(f"g{gene}" for gene in range(len(genes)))
    np.savetxt(table, genes.T, delimiter="\t", header=names, comments="")
    centred = genes - genes.mean(axis=1, keepdims=True)
    np.save(arrays, np.ascontiguousarray(centred * 0.6 / np.sqrt(np.mean(centred**2))))
    environment = make_environment(arguments.threads)

    for batch in (1, 4, 64):
        command = [arguments.build / "app" / "adit-cli", "bicluster", table, "--passes=1", "--json"]
        command += [f"--batch={batch}", f"--threads={arguments.threads}"]
        reports = [json.loads(subprocess.check_output(command, env=environment)) for _ in range(3)]
        own = min(report["timing"]["fit"] for report in reports)
        print(
            f"  batch {batch:2}: Adit {len(genes) / own:9,.0f} genes/s in {1000 * own:.1f} ms, "
            f"explains {reports[0]['summary']['explained']:.3f}",
            flush=True,
        )
        if arguments.no_peers:
            continue
        command = [
            sys.executable,
            Path(__file__).with_name("bicluster_peer.py"),
            arrays,
            str(batch),
        ]
        peer = json.loads(subprocess.check_output(command, env=environment))
        reached = f"; 0.55 after {1000 * peer['reached']:.0f} ms" if peer["reached"] else ""
        print(
            f"    scikit-learn {len(genes) / peer['seconds']:7,.0f} genes/s "
            f"({peer['seconds'] / own:.1f}×), explains {peer['explained']:.3f}{reached}",
            flush=True,
        )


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
