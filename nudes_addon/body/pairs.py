"""Which parts are a left and a right one of the same thing."""

import re
from collections.abc import Iterator

from .figure import Figure
from .humanoid import Roles
from .kinematics import declared_centres

_SWAPS = {"left": "right", "Left": "Right", "LEFT": "RIGHT", "l": "r", "L": "R"}


def find_pairs(figure: Figure, roles: Roles) -> dict[tuple[int, int], str]:
    """Each left and right part of one connected figure, with the name that they share."""
    pairs = {
        (part, roles.parts["r" + role[1:]]): role[1:]
        for role, part in roles.parts.items()
        if role[0] == "l" and not roles.missing
    }
    taken = {part for pair in pairs for part in pair}
    numbers = {name: part for part, name in enumerate(figure.parts)}
    x = declared_centres(figure, figure.tree())[:, 0]
    for left, name in enumerate(figure.parts):
        for twin, stem in _mirrored(name):
            right = numbers.get(twin)
            if right is not None and x[left] <= x[right] and not taken & {left, right}:
                pairs[left, right] = stem or "side"
                taken |= {left, right}
    return pairs


def _mirrored(name: str) -> Iterator[tuple[str, str]]:
    for left, right in _SWAPS.items():
        for found in re.finditer(left, name):
            before, after = name[: found.start()], name[found.end() :]
            yield before + right + after, (before + after).strip("._-")
