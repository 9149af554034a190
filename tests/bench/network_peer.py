"""Trains a network with one peer, in a process of its own, and prints its time and error as JSON.

Usage: network_peer.py PEER ARRAYS PLAN, where PLAN is a Plan as JSON.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]
Classes = NDArray[np.int64]
Predictor = Callable[[Rows], Classes]

MOMENTUM = 0.9


@dataclass(frozen=True)
class Plan:
    hidden: list[int]
    activation: str
    optimizer: str
    rate: float
    batch: int
    epochs: int


def train_sklearn(plan: Plan, rows: Rows, classes: Classes) -> Predictor:
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore")
    model = MLPClassifier(
        plan.hidden,
        plan.activation,
        solver="adam" if plan.optimizer == "adam" else "sgd",
        alpha=0,
        batch_size=plan.batch,
        learning_rate_init=plan.rate,
        momentum=MOMENTUM,
        nesterovs_momentum=False,
        max_iter=plan.epochs,
        n_iter_no_change=plan.epochs,
        shuffle=plan.batch < len(rows),
        random_state=1,
    ).fit(rows, classes)
    return lambda new: np.asarray(model.predict(new))


def train_torch(plan: Plan, rows: Rows, classes: Classes) -> Predictor:
    import torch

    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    is_binary = classes.max() == 1
    sizes = [rows.shape[1], *plan.hidden, 1 if is_binary else classes.max() + 1]
    layers = []
    for inputs, units in pairwise(sizes):
        activation = torch.nn.ReLU(True) if plan.activation == "relu" else torch.nn.Sigmoid()
        layers += [torch.nn.Linear(inputs, units), activation]
    model = torch.nn.Sequential(*layers[:-1])
    optimizer = (
        torch.optim.Adam(model.parameters(), plan.rate, fused=True)
        if plan.optimizer == "adam"
        else torch.optim.SGD(model.parameters(), plan.rate, MOMENTUM, fused=True)
    )
    loss = torch.nn.BCEWithLogitsLoss() if is_binary else torch.nn.CrossEntropyLoss()
    x = torch.from_numpy(rows)
    y = torch.from_numpy(classes[:, None].astype(np.float32) if is_binary else classes)

    for _ in range(plan.epochs):
        order = torch.randperm(len(x)) if plan.batch < len(x) else slice(None)
        for batch, targets in zip(
            x[order].split(plan.batch), y[order].split(plan.batch), strict=True
        ):
            optimizer.zero_grad()
            loss(model(batch), targets).backward()
            optimizer.step()

    def predict(new: Rows) -> Classes:
        outputs = model(torch.from_numpy(new)).detach().numpy()
        return np.asarray(outputs[:, 0] > 0 if is_binary else outputs.argmax(axis=1))

    return predict


def main() -> None:
    train = {"sklearn": train_sklearn, "torch": train_torch}[sys.argv[1]]
    arrays = dict(np.load(sys.argv[2]))
    settings = json.loads(sys.argv[3])
    rows, classes = arrays["rows"], arrays["classes"]

    train(Plan(**settings | {"epochs": 1}), rows, classes)  # loads the library, and warms it up
    started = time.perf_counter()
    predict = train(Plan(**settings), rows, classes)
    seconds = time.perf_counter() - started
    error = float((predict(arrays["test_rows"]) != arrays["test_classes"]).mean())
    print(json.dumps({"seconds": seconds, "error": error}))


if __name__ == "__main__":
    main()
