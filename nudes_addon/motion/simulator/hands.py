"""Lays a hand on a body, or joins two."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Flags, Floats, apply, cross, dot, length, transposed, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y, Z
from ..dancing.arms import palm_toward
from ..dancing.touching import clearances
from ..flow import ease
from ..limbs import Limb
from ..smoothing import blurred
from .bodies import Body, Spot
from .timing import thinned

_STRETCH = 0.97  # of an arm, at which two hands meet
_MOST_TWIST = np.radians(140)
_SWIVELS = np.radians(np.arange(-80, 50, 16))  # that are tried; negative raises the elbow
_TRIES = 8  # a second
_STEADINESS, _EASE = 70.0, 14.0  # in units of overlap: for a radian's change, and for a radian


@dataclass(eq=False)
class Hand:
    """`times` are those of the body's poses."""

    body: Body
    arm: Limb
    times: Floats
    wrapping: float  # how far it closes round what it holds

    def __post_init__(self) -> None:
        self.shape = self.body.dancer.segments[self.arm.parts[2]].shape
        self.unturn = transposed(self.body.shoulders)
        self.base = self.body.poses.joints[self.arm.parts[0]]
        self.swivel = 0 * self.times

    @property
    def centre(self) -> Floats:
        return self.body.poses.point(self.arm.parts[2], self.shape.centres[0])

    @property
    def reach(self) -> float:
        return float(_STRETCH * self.arm.lengths.sum() + 0.7 * length(self.shape.centres[0]))

    def lay(self, spot: Spot, gap: Floats, things: Ellipsoids | None = None) -> None:
        """With its palm this far off the spot, and its elbow out of these things."""
        goal = spot.point + (self.shape.semi_axes[0].min() + gap)[:, None] * spot.normal
        self.palm = apply(self.unturn, -spot.normal)
        self.vector = goal - self.base - length(self.shape.centres[0]) * unit(goal - self.base)
        for turn in range(3):
            if turn == 1 and things:
                self.swivel = self._clearest(things)
            self.move(0.9 * (goal - self.centre) * (turn > 0))

    def move(self, shift: Floats) -> None:
        arm, own = self.arm, apply(self.unturn, self.vector + shift)
        # The elbow goes before the chest if the arm crosses it, and back if the arm hangs.
        x, y = unit(own)[:, :1], unit(own)[:, 1:2]
        ahead = 2 * (-arm.side * x).clip(0) - 3 * ease(-4 * y - 2.8)
        pole = arm.sided(0.55, -0.8, -0.3) + ahead * Z
        swivel = arm.swivel_toward(unit(own), pole) + self.swivel
        angles = arm.reaching(own, swivel)
        twist, curl = palm_toward(arm, angles, self.palm, 0.3 * Y)
        twist = np.unwrap(twist)
        twist = (twist - 2 * np.pi * np.round(np.median(twist) / (2 * np.pi))).clip(
            -_MOST_TWIST, _MOST_TWIST
        )
        self.body.dancer.place_arm(self.body.poses, arm, angles, twist, 0.9 * curl + self.wrapping)
        self.vector = self.body.poses.joints[arm.parts[2]] - self.base

    def _clearest(self, things: Ellipsoids) -> Floats:
        """The swivels of the elbow that overlap them least, and change little."""
        rows = thinned(self.times, _TRIES)
        base, elbow, wrist = (self.body.poses.joints[part][rows] for part in self.arm.parts)
        line = unit(wrist - base)
        out = elbow - base - dot(elbow - base, line)[:, None] * line
        elbows = (elbow - out)[:, None] + np.cos(_SWIVELS)[:, None] * out[:, None]
        elbows += np.sin(_SWIVELS)[:, None] * self.arm.side * cross(out, line)[:, None]
        points = [
            elbows + share * (end[:, None] - elbows)
            for end, share in ((base, 0), (base, 0.3), (base, 0.6), (wrist, 0.33), (wrist, 0.66))
        ]
        girth = self.body.dancer.segments[self.arm.parts[1]].shape.semi_axes[0].min()
        depths = -clearances(things.only(rows), np.concatenate(points, axis=1), 1.1 * girth).min(
            axis=2
        )
        costs = depths.reshape(len(rows), len(points), -1).clip(0).sum(axis=1) + _EASE * np.abs(
            _SWIVELS
        )
        chosen = _SWIVELS[
            _cheapest(costs, _STEADINESS * np.subtract.outer(_SWIVELS, _SWIVELS) ** 2)
        ]
        return blurred(self.times, np.interp(self.times, self.times[rows], chosen), 0.4)

    def close(self, gaps: Callable[[], tuple[Floats, Floats]], is_held: Flags) -> None:
        """Nearer or farther, until it just touches."""
        for _ in range(6):
            sizes, ways = gaps()
            if np.abs(sizes[is_held]).max(initial=0) < 2:
                break
            self.move(sizes.clip(-40, 40)[:, None] * ways)


def _cheapest(costs: Floats, changes: Floats) -> list[int]:
    """A column for each row, by Viterbi's method."""
    totals, came = costs[0], []
    for row in costs[1:]:
        each = totals[:, None] + changes
        came.append(each.argmin(axis=0))
        totals = each.min(axis=0) + row
    path = [int(totals.argmin())]
    for each in reversed(came):
        path.append(int(each[path[-1]]))
    return path[::-1]


def meeting_of(first: Hand, second: Hand) -> Spot:
    """Midway between them, and in reach of both. Its normal is that of the first's palm."""
    point, is_alone = (first.centre + second.centre) / 2, first.body is second.body
    if is_alone:  # hands that hang or are held wide meet before the body
        room, (_, up, ahead) = 0.5 * first.arm.lengths.sum(), first.unturn.swapaxes(0, 1)
        out = point - (first.base + second.base) / 2
        short = room * (1 - (dot(out, up) / room).clip(0, 1)) - dot(out, ahead)
        point = point + (short.clip(0) * (dot(out, ahead) > -0.3 * room))[:, None] * ahead
    point[:, 1] = point[:, 1].clip(1.6 * length(first.shape.centres[0]))
    for hand in (first, second) * 4:
        point = (
            hand.base
            + (point - hand.base) * np.minimum(hand.reach / length(point - hand.base), 1)[:, None]
        )
    # The palms face as nearly across both forearms as they can. A raised forearm slopes up.
    outs = [(point - hand.base) / hand.reach for hand in (first, second)]
    lines = [unit(unit(out) + 0.5 * (out[:, 1:2] + 0.8).clip(0, 1) * Y) for out in outs]
    stiffness = sum(each[:, :, None] * each[:, None] for each in lines) + 0.25 * np.eye(3)
    wanted = unit(second.base - first.base) + 0.25 * Y * (not is_alone)
    return Spot(point, unit(np.linalg.solve(stiffness, wanted[..., None])[..., 0]))
