"""Times the window on a virtual display: its start, its stalls, and its memory."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

KEYS = ("window",)
ROWS = 513_455
INPUTS = 361
STARTS = 7
PHASES = ("importing", "running", "selecting", "exporting", "repeating")

# The clock is read on the display, once that is up, and just before the program is loaded.
LAUNCH = (
    "import os, sys, time; "
    "os.execv(sys.argv[1], [sys.argv[1], str(time.monotonic()), *sys.argv[2:]])"
)


def work(build: Path, home: str, *operands: str | Path) -> dict[str, float]:
    on_display = Path(__file__).parent.parent / "on-display"
    folders = {f"XDG_{kind}_HOME": home for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    output = subprocess.check_output(
        [on_display, "python3", "-c", LAUNCH, build / "tests" / "bench-window", *operands],
        env=os.environ | folders,
        stderr=subprocess.DEVNULL,
    )
    figures: dict[str, float] = json.loads(output)
    return figures


def race_all(arguments: argparse.Namespace) -> None:
    if "window" not in arguments.only:
        return
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.tsv"
        starts = [work(arguments.build, folder)["shown"] for _ in range(STARTS)]
        print("\nThe window, drawn in software on a virtual display")
        print(
            f"  first frame after {statistics.median(starts):.3f} s; "
            f"the slowest {max(starts):.3f} s",
            flush=True,
        )
        size = [f"--rows={ROWS}", f"--columns={INPUTS}"]
        generate = [arguments.build / "app" / "adit-cli", "generate", "blobs", "--out", table]
        subprocess.check_call([*generate, *size])
        figures = work(arguments.build, folder, table, folder)
    print(f"  at {ROWS:,} × {INPUTS + 1}, the main thread's longest stall:")
    for phase in PHASES:
        print(f"    {phase:<12}{1000 * figures[phase]:>6.0f} ms")
    print(f"  a lasso takes {1000 * figures['lasso']:.0f} ms; {figures['selected']:,} rows in two")
    print(
        f"  memory: {figures['memory_before']:.0f} MB before 100 runs, "
        f"{figures['memory_with_runs']:.0f} MB with them, {figures['memory_after']:.0f} MB after"
    )
