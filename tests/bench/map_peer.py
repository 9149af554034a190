"""Times one peer on one table, in a process of its own so that no thread pool is shared.

The peer gets single-precision z-scores that are already in memory. If all epochs would take
longer than the budget it runs fewer, over the same range of radii, and the time per further
epoch is extended to the full number.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from map_cases import EPOCHS
from numpy.typing import NDArray

Rows = NDArray[np.float32]
Trainer = Callable[[int], Rows]


def train_somoclu(rows: Rows, side: int, epochs: int) -> Rows:
    import somoclu

    start = rows[np.random.default_rng(1).choice(len(rows), side * side)]
    som = somoclu.Somoclu(side, side, initialcodebook=start, compactsupport=False, std_coeff=1.0)
    som.train(rows, epochs=epochs, radius0=side, radiusN=side / EPOCHS)
    return np.asarray(som.codebook)


def train_fastersom(rows: Rows, side: int, batch_size: int | None, epochs: int) -> Rows:
    import fastersom

    som = fastersom.SOM(
        n_rows=side,
        n_cols=side,
        n_epochs=epochs,
        sigma_initial=side,
        sigma_final=side / EPOCHS,
        init="sample",
        random_state=1,
        device="cpu",
        batch_size=batch_size,
    )
    som.fit(rows)
    return np.asarray(som.weights_)


def clock(train: Trainer, epochs: int) -> tuple[float, Rows]:
    start = time.perf_counter()
    codebook = train(epochs)
    return time.perf_counter() - start, codebook


def choose_trainer(peer: str, rows: Rows, side: int) -> Trainer:
    """A trainer that is warmed up, and has the peer's fastest setting."""
    if peer == "somoclu":
        train_somoclu(rows[:100], side, 2)
        return partial(train_somoclu, rows, side)
    train_fastersom(rows, side, None, 1)
    trainers = [partial(train_fastersom, rows, side, size) for size in (None, 128, 512, 2048, 8192)]
    return min(trainers, key=lambda train: clock(train, 3)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["somoclu", "fastersom"])
    parser.add_argument("folder", type=Path, help="holds rows.npy, and takes the results")
    parser.add_argument("side", type=int)
    parser.add_argument("budget", type=float, help="seconds")
    arguments = parser.parse_args()

    train = choose_trainer(arguments.peer, np.load(arguments.folder / "rows.npy"), arguments.side)
    fewest = 2
    short, _ = clock(train, fewest)
    epochs = int(min(max(arguments.budget / short * fewest, 2 * fewest), EPOCHS))
    seconds, codebook = clock(train, epochs)
    seconds += (seconds - short) / (epochs - fewest) * (EPOCHS - epochs)

    np.save(arguments.folder / "codebook.npy", codebook.reshape(arguments.side**2, -1))
    (arguments.folder / "time.json").write_text(json.dumps({"seconds": seconds, "epochs": epochs}))


if __name__ == "__main__":
    main()
