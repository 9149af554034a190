"""Times one read_csv of polars, in a process of its own."""

import argparse
import json
import re
import time
from pathlib import Path
from typing import Any

import polars as pl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("setting", choices=["defaults", "types given"])
    arguments = parser.parse_args()

    options: dict[str, Any] = {"separator": "\t"}
    top = pl.read_csv(arguments.table, n_rows=1000, **options)  # also starts its threads
    if arguments.setting == "types given":
        options |= {"schema": top.schema, "quote_char": None}

    start = time.perf_counter()
    table = pl.read_csv(arguments.table, **options)
    result = {
        "seconds": time.perf_counter() - start,
        "peak": 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]),
        "table": table.estimated_size(),
        "sum": sum(column.sum() for column in table if column.dtype.is_numeric()),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
