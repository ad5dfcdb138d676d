"""Sums that threads share are added in an order that depends on their number. These use one."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any


def one_thread() -> AbstractContextManager[Any]:
    """For code that runs any library, such as scikit-learn's. Import the library first."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def one_numpy_thread() -> AbstractContextManager[Any]:
    """For NumPy alone. It skips the search for libraries, which outlasts a small fit."""
    return _loaded_libraries().limit(limits=1)


@cache
def _loaded_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
