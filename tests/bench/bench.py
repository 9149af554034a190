"""Races Adit against its peers, on the same data and threads."""

import argparse
from pathlib import Path

import biclusters
import clusters
import commands
import discriminants
import imports
import machine
import maps
import networks
import ranks
import windows

GROUPS = {
    "machine": machine.KEYS,
    "som": maps.KEYS,
    "lda": tuple(discriminants.SHAPES),
    "kmeans": clusters.KEYS,
    "mlp": networks.KEYS,
    "bicluster": biclusters.KEYS,
    "import": tuple(imports.SHAPES),
    "commands": commands.KEYS,
    "ranks": ranks.KEYS,
    "window": windows.KEYS,
}


def main() -> None:
    keys = [key for group in GROUPS.values() for key in group]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--only", action="append", choices=[*GROUPS, *keys], help="a method's cases, or one case"
    )
    parser.add_argument(
        "--faces",
        type=Path,
        help="the CBCL faces as a table of a class and 361 pixels; "
        "without it the wide cases are synthetic",
    )
    parser.add_argument(
        "--letter", type=Path, help="UCI's Letter Recognition as a table of a class and 16 inputs"
    )
    parser.add_argument(
        "--lung", type=Path, help="the lung cancer table: a subject, a class, and then the genes"
    )
    parser.add_argument(
        "--steps", type=int, default=25, help="the most steps of k-means (default: 25, as in faiss)"
    )
    parser.add_argument(
        "--budget",
        type=float,
        default=20,
        help="seconds that a map's peer may take before it is timed on fewer epochs (default: 20)",
    )
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()

    arguments.only = {key for name in arguments.only or keys for key in GROUPS.get(name, (name,))}
    machine.measure(arguments)
    maps.race_all(arguments)
    discriminants.race_all(arguments)
    clusters.race_all(arguments)
    networks.race_all(arguments)
    biclusters.race_all(arguments)
    imports.race_all(arguments)
    commands.race_all(arguments)
    ranks.race_all(arguments)
    windows.race_all(arguments)


if __name__ == "__main__":
    main()
