"""The balance rule: the centre of mass is over the feet that bear weight."""

from collections.abc import Callable

import numpy as np

from ..geometry.arrays import Flags, Floats
from .feet import Foot

_ROUNDS = 4
_CARRIED = 0.88  # the share of the mass that moves with the pelvis, when the feet stay put
LEVEL = np.array([1.0, 0.0, 1.0])


def heading(yaw: Floats) -> Floats:
    """The level unit vectors that are turned this far to the right of +z."""
    return np.stack([np.sin(yaw), 0 * yaw, np.cos(yaw)], axis=-1)


def bearing_points(feet: list[Foot], tips: Floats, yaws: Floats, rises: Floats) -> Floats:
    """By foot and pose, where on the floor its weight falls."""
    behind = np.array([foot.bearing(rise) for foot, rise in zip(feet, rises, strict=True)])
    points: Floats = tips - behind[..., None] * heading(yaws)
    return points


def support_centres(points: Floats, bears: Flags) -> Floats:
    """By pose. Where no foot bears weight, both count."""
    weights = (bears | ~bears.any(axis=0))[..., None]
    centres: Floats = (points * weights).sum(axis=0) / weights.sum(axis=0)
    return centres


def balanced(centres: Floats, centre_of_mass: Callable[[Floats], Floats]) -> Floats:
    """The places over the floor for the pelvis that put the centre of mass over these.

    `centre_of_mass` poses the body with its pelvis over the places given.
    """
    places = centres * LEVEL
    for _ in range(_ROUNDS):
        places = places + (centres - centre_of_mass(places)) * LEVEL / _CARRIED
    result: Floats = places
    return result
