"""Shapes a smooth skin's weights at the joints of a humanoid: spine, shoulders, hips and ankles.

Weights are arrays (vertices, parts), and points are (vertices, 3), in the rest pose.

Besides its middle, such a joint may have a *corrective* carrier:

- At a shoulder or a hip it is the *swing*, which points as the limb does but twists less. The twist
  is thus spread down the limb, and does not wring the flesh round the socket.
- In a foot it is the *arch*, which lags behind as the foot points. It lifts the instep, hollows the
  sole and draws the heel in, and leaves the ball and the toes where they are.
"""

from typing import NamedTuple

import numpy as np

from ...body.girdle import Girdle
from ...body.humanoid import ARMS, LEGS
from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices, length, unit


class _Fold(NamedTuple):
    """Where the flesh creases as a limb is lifted, and how sharply."""

    direction: Floats
    gain: float


# The bend at a joint of the spine is spread this far down and up, in lengths of the whole spine.
# It reaches high, so that the upper back curves too, though the ribs are one part.
_SPINE_BELOW = 0.33
_SPINE_ABOVE = 0.58

# These are in lengths of the collar bone. The flesh goes with it from so far out along it,
_COLLAR_OUTWARD = (0.15, 1.05)
# and from so far below it. That takes in the shoulder blade and the armpit.
_COLLAR_DOWNWARD = (1.5, -0.1)

# A limb that is lifted folds the flesh on this side of its socket, here for the right side. There
# the odds of its weight are multiplied by up to this gain, so it keeps its girth into the crease.
_SHOULDER_FOLD = _Fold(unit(np.array([0.7, 0.7, 0.2])), 2.0)
_HIP_FOLD = _Fold(unit(np.array([0.8, 0.0, 0.6])), 7.0)
# The gain turns into as great a loss between these distances down the limb, in its radii, so the
# trunk keeps its shape on the other side of the crease.
_CREASE = (-1.3, 0.8)

# The twist of an upper arm or a thigh grows between these shares of its length.
_TWIST_ALONG = (0.05, 0.8)

# These are in heights of the ankle above the sole. The foot takes over from the shin between these
# depths below the ankle, so the back of the heel is drawn out into the Achilles tendon.
_ANKLE_DEPTHS = (-0.35, 0.82)
# On the instep, each step forward counts as this much of a step down.
_INSTEP_SLOPE = 0.75
# On the heel, each step back counts as this much of a step up.
_HEEL_SLOPE = 0.25
# The ankle's middle takes over between these distances in front of it.
_ANKLE_FULLNESS = (-0.45, 0.3)
# A table from the share of the way from the ankle to the ball, to the share of the foot's weight
# that the arch takes there.
_ARCH_SHARES = ((-0.2, 0.3, 0.7, 1.3), (1.0, 0.6, 0.3, 0.0))
# The ball is this many of the foot's semi-axes in front of its centre.
_BALL = 0.73


class Helpers(NamedTuple):
    """The parts whose joints have a middle, and those of them that have a corrective too."""

    middles: list[int]
    correctives: list[int]


def sockets_of(rest: Rest) -> list[int]:
    """Returns a humanoid's upper arms and thighs."""
    limbs = () if rest.roles.missing else (*ARMS.values(), *LEGS.values())
    return [rest.roles.parts[upper] for upper, _, _ in limbs]


def feet_of(rest: Rest) -> list[int]:
    """Returns a humanoid's feet, if they reach forward from ankles that are off the floor."""
    feet = [] if rest.roles.missing else [rest.roles.parts[foot] for *_, foot in LEGS.values()]
    joints = rest.heads()
    return [foot for foot in feet if joints[foot, 1] > 0 and _to_ball(rest, foot) > 0]


def curve_spine(weights: Floats, points: Floats, rest: Rest, hosts: Indices) -> None:
    """Shares the trunk's weight along the spine by height, in place, so it bends in one arc.

    `hosts` has for each part the one that it is set in, or else itself.
    """
    spine = rest.spine()
    heights = rest.heads()[[*spine[1:], rest.roles.parts["neck"]], 1]
    if (np.diff(heights) <= 0).any():
        return
    from_joints = (points[:, [1]] - heights[:-1]) / (heights[-1] - heights[0])
    # A bend is complete by the neck, which must stay on its shoulders.
    to_neck = (heights[-1] - heights[:-1]) / (heights[-1] - heights[0])
    above = _ramp(
        from_joints, -np.minimum(_SPINE_BELOW, to_neck), np.minimum(_SPINE_ABOVE, to_neck)
    )
    shares = -np.diff(above, axis=1, prepend=1, append=0)
    whole = weights[:, np.isin(hosts, spine)].sum(axis=1)
    for part, share in zip(spine, shares.T, strict=True):
        details = (hosts == part) & (np.arange(len(hosts)) != part)
        weights[:, part] = share * (whole - weights[:, details].sum(axis=1))
        weights[:, details] *= share[:, None]


def hang_on_collar(
    weights: Floats, points: Floats, rest: Rest, girdle: Girdle, trunk: list[int]
) -> None:
    """Gives a girdle the flesh of the shoulder, out of that of the `trunk`, in place.

    Its last part takes that. A shoulder blade rises without tilting, so the ribs do not flare.
    """
    offsets = (points - rest.heads()[girdle.collar]) / length(girdle.link)
    share = _ramp(offsets @ unit(girdle.link), *_COLLAR_OUTWARD)
    share *= _ramp(-offsets[:, 1], *_COLLAR_DOWNWARD)
    weights[:, girdle.parts[-1]] += share * weights[:, trunk].sum(axis=1)
    weights[:, trunk] *= 1 - share[:, None]


def firm_fold(weights: Floats, points: Floats, rest: Rest, part: int) -> None:
    """Has an upper arm or a thigh hold more of the flesh on the side where it folds, in place."""
    roles = rest.roles.parts
    fold = _SHOULDER_FOLD if part in (roles["luarm"], roles["ruarm"]) else _HIP_FOLD
    side = -1 if part in (roles["luarm"], roles["lthigh"]) else 1
    radius = np.sort(np.abs(rest.figure.semi_axes[part]))[1]
    offsets = (points - rest.heads()[part]) / radius
    on_fold = _ramp(offsets @ (fold.direction * (side, 1, 1)), -1, 1)
    down_limb = offsets @ unit(rest.ellipsoids().centres[part] - rest.heads()[part])
    gains = fold.gain ** (on_fold * (2 * _ramp(down_limb, *_CREASE) - 1))
    weights[:, rest.tree.branch(part)] *= gains[:, None]
    weights /= weights.sum(axis=1, keepdims=True) + 1e-30


def beyond_ankle(points: Floats, rest: Rest, foot: int) -> Floats:
    """Returns by vertex how much of the weight about an ankle is the foot's, and not the shin's."""
    ankle = rest.heads()[foot]
    _, up, forward = ((points - ankle) / ankle[1]).T
    depth = _INSTEP_SLOPE * forward.clip(0) + _HEEL_SLOPE * forward.clip(max=0) - up
    return _ramp(depth, *_ANKLE_DEPTHS)


def before_ankle(points: Floats, rest: Rest, foot: int) -> Floats:
    """Returns by vertex how fully an ankle's middle is used. Without it, the heel draws in."""
    ankle = rest.heads()[foot]
    return _ramp((points[:, 2] - ankle[2]) / ankle[1], *_ANKLE_FULLNESS)


def corrective_share(points: Floats, rest: Rest, part: int) -> Floats:
    """Returns by vertex how much of a part's weight goes to its corrective."""
    joints = rest.heads()
    offsets = points - joints[part]
    for upper, lower, _ in (*ARMS.values(), *LEGS.values()):
        if rest.roles.parts[upper] == part:
            link = joints[rest.roles.parts[lower]] - joints[part]
            return 1 - _ramp(offsets @ link / (link @ link), *_TWIST_ALONG)
    return np.interp(offsets[:, 2] / _to_ball(rest, part), *_ARCH_SHARES)


def _to_ball(rest: Rest, foot: int) -> float:
    """Returns how far the ball of a foot is in front of its ankle."""
    shape = rest.ellipsoids()
    ball = shape.centres[foot, 2] + _BALL * shape.half_extents()[foot, 2]
    return float(ball - rest.heads()[foot, 2])


def _ramp(values: Floats, start: Floats | float, end: Floats | float) -> Floats:
    """Rises smoothly from 0 at `start` to 1 at `end`, which may be the lesser."""
    share = ((values - start) / (end - start)).clip(0, 1)
    smooth: Floats = share * share * (3 - 2 * share)
    return smooth
