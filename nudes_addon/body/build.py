"""How a figure's flesh swells from lean (a build of -1) to heavy (1)."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Indices
from .proportions import long_axes
from .rest import Rest

# The gain in width and depth at a build of 1.
_GAINS = {
    "pelvis": (0.14, 0.2),
    "chest": (0.13, 0.16),
    "shldrs": (0.03, 0.16),
    "neck": (0.13, 0.13),
    "head": (0.03, 0.0),
    "thigh": (0.2, 0.22),
    "leg": (0.14, 0.14),
    "uarm": (0.24, 0.24),
    "larm": (0.16, 0.16),
}
_BELLY = (0.25, 0.32)
_ANY_PART = 0.16


class Swelling(NamedTuple):
    """By part. It swells along its leader's axes and about that centre, so details stay on top."""

    leaders: Indices
    gains: Floats  # (parts, 3)


def swelling_of(rest: Rest) -> Swelling:
    count = len(rest.figure.parts)
    own: dict[int, Floats] = {}
    if rest.roles.missing:
        details = rest.details()
        for part, axis in enumerate(long_axes(rest.figure)):
            if not details[part]:
                own[part] = np.where(np.arange(3) == axis, 0.0, _ANY_PART)
    else:
        pairs = dict.fromkeys(rest.spine(), _BELLY)
        for role, part in rest.roles.parts.items():
            pairs[part] = _GAINS.get(role) or _GAINS.get(role[1:], (0.0, 0.0))
        own = {part: np.array([width, 0.0, depth]) for part, (width, depth) in pairs.items()}
    leaders = np.arange(count)
    for part in rest.tree.order:
        if part not in own:
            leaders[part] = leaders[rest.tree.parent[part]]
    return Swelling(leaders, np.array([own[leader] for leader in leaders]))
