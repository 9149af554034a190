"""The tables and settings on which the maps race."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]

SHUTTLE = Path(__file__).resolve().parents[2] / "resources" / "samples" / "shuttle.tsv"
FACES_SHAPE = (6977, 361)
EPOCHS = 250


@dataclass(frozen=True)
class Case:
    """A square map on z-scores, whose radius falls from its side to 0."""

    key: str
    title: str
    table: Table
    side: int


def read_columns(path: Path, columns: range) -> Table:
    return np.loadtxt(path, delimiter="\t", skiprows=1, usecols=columns)


def make_stand_in_faces() -> Table:
    """Smooth random images, with the shape of the faces and a falling spectrum like theirs."""
    rows, columns = FACES_SHAPE
    random = np.random.default_rng(1)
    weights = random.normal(size=(rows, columns)) / np.arange(1, columns + 1) ** 0.8
    basis, _ = np.linalg.qr(random.normal(size=(columns, columns)))
    return np.asarray(np.round(128 + 400 * weights @ basis))


def list_cases(faces: Path | None) -> list[Case]:
    shuttle = read_columns(SHUTTLE, range(9))
    # Shuttle's values are whole numbers. The jitter keeps the copies from being duplicates.
    jitter = np.random.default_rng(1).uniform(-0.5, 0.5, (10 * len(shuttle), 9))
    tenfold = np.round(np.tile(shuttle, (10, 1)) + jitter, 3)
    wide = (
        Case("wide", "CBCL faces", read_columns(faces, range(1, 1 + FACES_SHAPE[1])), 30)
        if faces
        else Case("wide", "Synthetic stand-in for the faces", make_stand_in_faces(), 30)
    )
    return [
        Case("shuttle", "Shuttle", shuttle, 30),
        wide,
        Case("large-map", "Shuttle", shuttle, 100),
        Case("many-rows", "Shuttle ten times, jittered", tenfold, 30),
    ]


def standardise(table: Table) -> Table:
    return np.asarray((table - table.mean(axis=0)) / table.std(axis=0, ddof=1))


def measure_quality(rows: Table, codebook: Table, side: int) -> tuple[float, float]:
    """Quantization and topographic error, computed the same way for every program."""
    distances, twists = 0.0, 0
    for block in np.array_split(rows, len(rows) // 1000 + 1):
        scores = (codebook**2).sum(axis=1) / 2 - block @ codebook.T
        best, second = np.argpartition(scores, 1, axis=1)[:, :2].T
        distances += float(np.linalg.norm(block - codebook[best], axis=1).sum())
        apart = np.maximum(abs(best % side - second % side), abs(best // side - second // side))
        twists += int((apart > 1).sum())
    return distances / len(rows), twists / len(rows)
