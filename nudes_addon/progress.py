"""How a long job tells how far it has got."""

from collections.abc import Callable
from typing import TypeAlias

# It is told the share of the work that is done.
Progress: TypeAlias = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress of a job that nobody watches."""
