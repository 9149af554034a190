"""The environment in which every program races."""

import os


def make_environment(threads: int) -> dict[str, str]:
    """Without settings that would hold a BLAS library to older instructions."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    return environment | dict.fromkeys(
        ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS", "POCL_MAX_PTHREAD_COUNT"),
        str(threads),
    )
