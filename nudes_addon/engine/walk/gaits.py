"""Ways of walking, and the footsteps that they take along a path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...choreography.goals import vector_of
from ...choreography.parts import FOOT
from ...choreography.spans import LONG_AGO, Span
from ...choreography.supports import Footprint, Level
from ...geometry.arrays import Floats, length, unit
from ...geometry.rotations import Y
from ...motion.poses.balance import GRAVITY, LEVEL, Ground, heading
from ...motion.poses.dancer import Dancer
from .paths import Path, spaced

_WAITING = 0.45  # seconds before the first foot lifts
_SETTLING = 0.9  # and after the last one lands
_MOST_ACCELERATION = 0.13 * GRAVITY
_TOE_OUT = np.radians(6)


class Gait(NamedTuple):
    """Speeds are Froude numbers, v² / (g x hip height), so that they suit any size. Degrees."""

    speeds: tuple[float, float, float]  # the least, the usual and the most
    stride: float = 1.0  # against a person's at that speed
    duty: float = 0.61  # the share of a cycle for which a foot is down
    width: float = 0.15  # between the feet, in lengths of the leg
    rise: float = 0.0
    bend: float = 0.0
    strike: float = -16
    push: float = 60
    lift: float = 20
    lean: float = 2
    sway: tuple[float, float] = (5, 3)  # the pelvis's turn and its tilt
    arm: tuple[float, float] = (-4, 17)  # forward: on average, and either way from there
    elbow: tuple[float, float] = (24, 11)
    spread: float = 0  # of the arms, more than they need to clear the hips
    knee_up: float = 0  # how far the thigh is raised in each step, if it is

    @property
    def is_run(self) -> bool:
        return self.duty < 0.5


GAITS = {
    "WALK": Gait((0.005, 0.18, 0.5)),
    "RUN": Gait(
        (0.35, 1.0, 3.0),
        **{"stride": 0.95, "duty": 0.35, "width": 0.11, "bend": 20, "strike": 4, "push": 55},
        **{"lift": 80, "lean": 9, "spread": 4},
        sway=(7, 3),
        arm=(-10, 30),
        elbow=(88, 14),
    ),
    "TIPTOE": Gait(
        (0.005, 0.05, 0.2),
        **{"stride": 0.78, "duty": 0.63, "width": 0.13, "rise": 0.85, "strike": 52, "push": 62},
        **{"lift": 18, "lean": 1, "spread": 16},
        sway=(3, 2),
        arm=(4, 6),
        elbow=(28, 4),
    ),
    "MARCH": Gait(
        (0.02, 0.12, 0.35),
        **{"stride": 0.92, "duty": 0.56, "strike": -4, "push": 50, "lean": -1, "knee_up": 78},
        sway=(2, 1),
        arm=(10, 42),
        elbow=(12, 4),
    ),
    "SNEAK": Gait(
        (0.003, 0.03, 0.15),
        **{"stride": 1.25, "duty": 0.64, "width": 0.18, "bend": 48, "strike": 16, "push": 55},
        **{"lift": 34, "lean": 24, "spread": 10},
        sway=(7, 2),
        arm=(18, 9),
        elbow=(84, 8),
    ),
}


def speeds_of(dancer: Dancer, gait: Gait) -> Floats:
    """The least, the usual and the most, in units a second."""
    speeds: Floats = np.sqrt(np.array(gait.speeds) * GRAVITY * _hip_height(dancer))
    return speeds


def step_length(dancer: Dancer, gait: Gait, speed: float) -> float:
    """A person's stride grows with the leg, and with the speed to the power of 0.6."""
    hip = _hip_height(dancer)
    step = 1.25 * gait.stride * hip * (speed**2 / (GRAVITY * hip)) ** 0.3
    return float(step if gait.is_run else min(step, 0.92 * dancer.leg_length))


def _hip_height(dancer: Dancer) -> float:
    return float(dancer.standing.joints[dancer.legs[0].parts[0]][0, 1])


class Footsteps(NamedTuple):
    """The first row of each array is the start, and the others are the landings in turn."""

    footprints: list[Footprint]
    times: Floats
    facings: Floats
    strides: Floats  # against the usual one; positive with the right foot ahead
    sides: Floats  # 1 for the right foot, and -1 for the left
    period: float  # of a step

    @property
    def steepest(self) -> float:
        """The most that one step rises or drops."""
        ordered = sorted(self.footprints, key=lambda each: each.span.start)
        return float(np.abs(np.diff([each.place[1] for each in ordered])).max())

    @property
    def duration(self) -> float:
        return float(self.times[-1] + _SETTLING)


def footsteps(
    dancer: Dancer,
    gait: Gait,
    path: Path,
    speed: float,
    ground: Ground | None = None,
    stance: Sequence[Footprint | None] = (None, None),
) -> Footsteps:
    """From standing to standing. `stance` has the feet that are already placed."""
    usual = step_length(dancer, gait, speed)
    gaining = min(_MOST_ACCELERATION * usual / speed**2, 0.3)
    ramps = (0.35, 0.28, gaining) if gait.is_run else (0.7, 0.55, gaining)
    points, yaws, shares = spaced(path, usual, ramps, ground, dancer.leg_length)
    advances = length(np.diff(points, axis=0, prepend=points[:1]) * LEVEL)
    period = float(max(advances.max(), 0.8 * usual) / speed)
    # A runner walks the first and the last steps, and goes under a leg's length on each foot.
    duties = np.full(len(points), gait.duty)
    if gait.is_run:
        flying = np.minimum(
            gait.duty + 0.1 * (1 - shares), 0.42 * dancer.leg_length / (advances + 1)
        )
        duties = np.where(advances < 0.6 * dancer.leg_length, 0.6, flying)
    times = _WAITING + period * (np.arange(len(points)) + 1 - 2 * duties[1])
    times[0], first = 0.0, int(np.diff(yaws)[:2].sum() >= 0)
    sides = np.where((np.arange(len(points)) + first) % 2, -1.0, 1.0)

    def footprint(row: int, side: float) -> Footprint:
        index, share = int(side > 0), min(advances[row] / usual, 1.0)
        lifts = row + 2 if row or side == sides[0] else 1
        onward = min(advances[lifts - 1 : lifts + 1].sum() / usual, 1.0)
        end = times[lifts] - 2 * period * (1 - duties[lifts]) if lifts < len(times) else np.inf
        place, yaw, normal = _place_of(dancer, gait, points[row], yaws[row], side, ground)
        landing = max(gait.strike * min(1.3 * share, 1), gait.strike, 24 - 150 * share)
        bend = np.radians(gait.bend) * (duties[row] < 0.5 or not gait.is_run)
        return Footprint(
            FOOT[index],
            Span(times[row] if row else LONG_AGO, end),
            vector_of(place),
            yaw,
            Level(gait.rise, bend),
            vector_of(normal),
            strike=np.radians(landing),
            push=np.radians(gait.push) * (0.45 + 0.55 * onward),
            lift=np.radians(gait.lift) * min(advances[max(row - 1, 0) : row + 1].mean() / usual, 1),
        )

    footprints = [
        each
        for side, given in zip((-1.0, 1.0), stance, strict=True)
        for each in _from_standing(footprint(0, side), given)
    ]
    footprints += [footprint(row, sides[row]) for row in range(1, len(points))]
    return Footsteps(footprints, times, yaws, sides * advances / usual, sides, period)


def _from_standing(own: Footprint, given: Footprint | None) -> list[Footprint]:
    """It takes up the gait's level before it sets off."""
    if given is None:
        return [own]
    first, ready = (
        own._replace(place=given.place, yaw=given.yaw, normal=given.normal),
        0.9 * _WAITING,
    )
    return [
        first._replace(span=Span(LONG_AGO, 0.0), level=Level()),
        first._replace(span=Span(0.0, ready)),
        first._replace(span=Span(ready, own.span.end)),
    ]


def _place_of(
    dancer: Dancer, gait: Gait, point: Floats, facing: float, side: float, ground: Ground | None
) -> tuple[list[float], float, list[float]]:
    """The place of the tip, the yaw, and the ground's normal, for the body to be over a point."""
    foot, yaw = dancer.feet[int(side > 0)], facing + side * _TOE_OUT
    ahead, aside = heading(np.array([yaw, facing + np.pi / 2]))
    apart = max(gait.width * dancer.leg_length, 0.8 * dancer.hip_width)
    tip = point + side * apart / 2 * aside + dancer.mid_foot * ahead
    if ground is None:
        return tip.tolist(), yaw, Y.tolist()
    return _on_ground(tip, yaw, foot.length, ground)


def _on_ground(
    tip: Floats, yaw: float, size: float, ground: Ground
) -> tuple[list[float], float, list[float]]:
    """Lays the sole on the ground. If there is an edge under it, it goes to a flatter place."""
    ahead, aside = heading(np.array([yaw, yaw + np.pi / 2]))
    shifts = size * np.linspace(-0.8, 0.8, 21)
    backs, sides = (
        e.ravel()
        for e in np.meshgrid(size * np.linspace(-0.08, 1.0, 7), (-0.15 * size, 0.15 * size))
    )
    points = tip + (shifts[:, None] - backs)[..., None] * ahead + sides[:, None] * aside
    heights = ground(points.reshape(-1, 3)).reshape(len(shifts), -1)
    terms = np.column_stack([1 + 0 * backs, -backs, sides])
    planes = np.linalg.lstsq(terms, heights.T, rcond=None)[0].T
    bumps = np.ptp(heights - planes @ terms.T, axis=1)
    best = int((bumps + 0.15 * np.abs(shifts)).argmin())
    height, along, across = planes[best]
    height += (heights[best] - terms @ planes[best]).max()
    place = (tip + shifts[best] * ahead) * LEVEL + height * Y
    return place.tolist(), yaw, unit(Y - along * ahead - across * aside).tolist()
