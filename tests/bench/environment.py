"""The environment in which every program races."""

import os


def make_environment(threads: int) -> dict[str, str]:
    """Without settings that would hold a BLAS library to older instructions."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    return environment | {"OMP_NUM_THREADS": str(threads), "MKL_NUM_THREADS": str(threads)}
