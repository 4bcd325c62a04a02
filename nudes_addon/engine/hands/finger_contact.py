"""Flexes digits until they touch a surface.

A digit's flesh is a row of B spheres, which `body.fingers` calls balls. Everything is in the hand's
own space and unit, and angles are in degrees. N counts attempts that are made side by side.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ...body.fingers import INDEX, LEAST, LINKS, MOST, THUMB, Digits
from ...geometry.arrays import Floats, Indices, length, unit

# A closest-point query takes points (N, 3) to the nearest points (N, 3) of a surface. It need not
# know the inside from the outside, as flesh never steps through the surface.
Nearest = Callable[[Floats], Floats]

FINGERS = range(1, 5)  # The digits other than the thumb.
STOP_GAP = 0.35  # A sphere stops moving at this distance from the surface.
CONTACT_GAP = 2 * STOP_GAP  # A sphere within this distance counts as touching.
MAX_PENETRATION = 1  # A digit that is deeper than this in the surface has failed.

_JOINT_OF_ANGLE = np.array([0, 0, 0, 1, 2])  # The spread and the twist are at the first joint.
_OVERSTEP = 0.15  # A step may go this far into the surface, or the last would never be taken.
_MAX_STEPS = 60
_ROOT_SPHERES = 3  # This many of a digit's first spheres are a part of the palm.
_PRESSURE_FALLOFF = 2  # A sphere's share of the pressure falls by a factor of e over this gap.
_SKIN = 1.0  # The skin of the palm and of the thumb's mound may stand this far off its spheres.
_MOUND_OVERHANG = 6  # The thumb's mound runs this far along its second link.
_PALM_SPHERES_PER_CONE = 10
# The web is spheres at these fractions of the way from the thumb's second joint to a point in the
# palm, which is the base of the index finger times this scale.
_WEB_FRACTIONS = np.array([[0.25], [0.5], [0.75]])
_WEB_END_SCALE = (1, 0.7, 1)

# The thumb is tried from each of these spreads, with each of these flexions of its first joint.
_THUMB_SPREADS = (-52, -40, -27, -13, 2, 15, 28)
_THUMB_FLEXIONS = (-32, -14, 4)
_THUMB_TIP_FLEXION = -5
# Its twist follows its spread, along this line and up to this bound.
_THUMB_TWIST_PER_SPREAD = 0.7
_THUMB_TWIST_AT_NO_SPREAD = -8
_THUMB_MAX_TWIST = 10
# It closes by flexing. From a spread over the threshold, it mostly sweeps sideways instead.
_THUMB_FLEXING = np.array([0, 0, 40, 55, 65])
_THUMB_SWEEPING = np.array([-45, -15, 8, 20, 25])
_THUMB_SWEEP_THRESHOLD = 10

# These make up the cost of a thumb's attempt.
_EASY_THUMB = np.array([-25, -22, 5, 25, 25])
_THUMB_COMFORT = 55  # An angle that is this many degrees from the easy one costs 1.
_FREE_FINGER_OVERLAP = 1.5  # Each unit that it is deeper than this in a finger costs 1.
_TIP_GAP_SCALE = 5  # A gap this wide under its last link costs 1.
_MAX_TIP_GAP = 20  # A gap that is wider than this costs no more.
_MOUND_ONLY_COST = 10  # For touching with nothing but its mound.
_FREE_PENETRATION = 0.5
_PENETRATION_COST = 5  # For each unit that it is deeper than that in the surface.
OPPOSITION_COST = 3  # For pushing at a right angle to the fingers, and not against them.
_NO_CONTACT_COST = 100


class DigitState(NamedTuple):
    """One digit against a surface. For N attempts, each array has a first axis of that length.

    Attributes:
        angles: Its spread, its twist and its three flexions, (5,).
        centres: The centres of its spheres, from its root to its tip, (B, 3).
        gaps: The distance from each sphere to the surface, (B,).
        directions: The unit vector from each sphere toward the surface, (B, 3).
    """

    angles: Floats
    centres: Floats
    gaps: Floats
    directions: Floats

    def only(self, attempt: int) -> "DigitState":
        return DigitState(*(array[attempt] for array in self))

    @property
    def touches(self) -> bool:
        """Whether a single attempt touches beyond its root, and sinks in nowhere."""
        is_in_contact = self.gaps[_ROOT_SPHERES:].min() < CONTACT_GAP
        return bool(is_in_contact and self.gaps.min() > -MAX_PENETRATION)

    @property
    def push(self) -> Floats:
        """The direction (3,) in which a single attempt pushes, mostly with its tip."""
        nearness = np.exp(-self.gaps.clip(0) / _PRESSURE_FALLOFF)
        weights = nearness * np.arange(len(self.gaps)) ** 2
        return unit(weights @ self.directions)


class ThumbChoice(NamedTuple):
    """The best way to close the thumb: how it ends, the angles (5,) it starts at, and its cost."""

    state: DigitState
    start: Floats
    cost: float


@dataclass(frozen=True, eq=False)
class DigitCloser:
    """Closes one hand's digits on one surface."""

    digits: Digits
    nearest: Nearest

    def close_fingers(self, opened: Floats, closed: Floats) -> list[DigitState]:
        """Moves the four fingers from one pose (5, 5) toward another, until they touch."""
        return [
            self._close(finger, opened[None, finger], closed[None, finger]).only(0)
            for finger in FINGERS
        ]

    def close_thumb(self, fingers: list[DigitState], finger_push: Floats) -> ThumbChoice:
        """Closes the thumb from many starts, and chooses the best against fingers that push so."""
        starts, ends = _thumb_attempts()
        attempts = self._close(THUMB, starts, ends)
        costs = self._thumb_pose_costs(attempts, fingers)
        # From here on, the thumb's first sphere also stands for the web.
        attempts.gaps[:, 0] = np.minimum(attempts.gaps[:, 0], self._web_gaps(attempts.angles))
        penetrations = -attempts.gaps.min(axis=1)
        costs += _PENETRATION_COST * (penetrations - _FREE_PENETRATION).clip(0)
        for index in range(len(costs)):
            attempt = attempts.only(index)
            opposition_cost = OPPOSITION_COST * (1 + attempt.push @ finger_push)
            contact_cost = 0 if attempt.touches else _NO_CONTACT_COST
            costs[index] += opposition_cost + contact_cost
        best = int(costs.argmin())
        return ThumbChoice(attempts.only(best), starts[best], float(costs[best]))

    def _measure(self, digit: int, angles: Floats) -> DigitState:
        """Measures a digit against the surface, at each of these angles (N, 5)."""
        centres = self.digits.centres(digit, angles)
        to_surface = self.nearest(centres.reshape(-1, 3)).reshape(centres.shape) - centres
        links, along, radii = self.digits.balls[digit]
        gaps = length(to_surface) - radii
        if digit == THUMB:
            is_mound = (links == 0) | ((links == 1) & (along < _MOUND_OVERHANG))
            gaps[:, is_mound] -= _SKIN
        return DigitState(angles, centres, gaps, unit(to_surface))

    def _close(self, digit: int, starts: Floats, ends: Floats) -> DigitState:
        """Moves a digit from its starting angles (N, 5) toward its ending ones, until it touches.

        All its joints move together. A link that touches stops the joints that carry it, and the
        rest go on. The steps are by conservative advancement: each is so short that no sphere can
        cross its gap.
        """
        links = self.digits.balls[digit].links
        levers = _levers(self.digits, digit)
        joint_travel = np.radians(np.abs(ends - starts)) @ np.eye(3)[_JOINT_OF_ANGLE]  # (N, 3)
        progress = np.zeros(joint_travel.shape)
        is_moving = np.ones(joint_travel.shape, dtype=bool)
        state = self._measure(digit, starts.astype(float))
        for _ in range(_MAX_STEPS):
            last_touching_links = np.where(state.gaps < STOP_GAP, links, -1).max(axis=1)
            is_moving &= (np.arange(3) > last_touching_links[:, None]) & (progress < 1)
            active = np.flatnonzero(is_moving.any(axis=1))
            if not len(active):
                break
            max_speeds = (joint_travel * is_moving)[active] @ levers
            steps = ((state.gaps[active].clip(0) + _OVERSTEP) / (max_speeds + 1e-9)).min(axis=1)
            progress[active] = np.minimum(progress[active] + steps[:, None] * is_moving[active], 1)
            angles = starts + (ends - starts) * progress[:, _JOINT_OF_ANGLE]
            for array, moved in zip(state, self._measure(digit, angles[active]), strict=True):
                array[active] = moved
        return state

    def _thumb_pose_costs(self, attempts: DigitState, fingers: list[DigitState]) -> Floats:
        """Scores attempts (N,) for being in a finger, being awkward, and missing with the tip."""
        spheres = self.digits.balls[THUMB]
        finger_centres = np.vstack([finger.centres for finger in fingers])
        finger_radii = np.concatenate([self.digits.balls[finger].radii for finger in FINGERS])
        distances = length(attempts.centres[:, :, None] - finger_centres)
        overlaps = -(distances - spheres.radii[:, None] - finger_radii).min(axis=(1, 2))
        discomforts = (((attempts.angles - _EASY_THUMB) / _THUMB_COMFORT) ** 2).sum(axis=1)
        costs: Floats = (overlaps - _FREE_FINGER_OVERLAP).clip(0) + discomforts

        tip_gaps = attempts.gaps[:, spheres.links == 2].min(axis=1)
        costs += tip_gaps.clip(0, _MAX_TIP_GAP) / _TIP_GAP_SCALE
        gaps_past_mound = attempts.gaps[:, spheres.links > 0][:, 1:].min(axis=1)
        costs[gaps_past_mound > CONTACT_GAP] += _MOUND_ONLY_COST
        return costs

    def _web_gaps(self, thumb_angles: Floats) -> Floats:
        """Returns the gap (N,) of the flesh that stretches from the thumb to the index finger."""
        joints, _ = self.digits.frames(THUMB, thumb_angles)
        starts = joints[:, 1, None]
        end = self.digits.bases[INDEX] * _WEB_END_SCALE
        centres = (starts + _WEB_FRACTIONS * (end - starts)).reshape(-1, 3)
        gaps = length(self.nearest(centres) - centres) - self.digits.radii[THUMB, 1]
        least_gaps: Floats = gaps.reshape(len(thumb_angles), -1).min(axis=1)
        return least_gaps


def combined_push(fingers: list[DigitState]) -> Floats:
    """Returns the direction (3,) in which these fingers push together."""
    return unit(np.sum([finger.push for finger in fingers], axis=0))


@cache
def palm_spheres(digits: Digits) -> tuple[Floats, Floats]:
    """Returns the centres and the radii of spheres that fill the palm and the thumb's root."""
    starts = digits.palm[:, 0]
    ends = digits.palm[:, 1]
    steps: Indices = np.arange(_PALM_SPHERES_PER_CONE)[:, None, None]
    along_cones = starts + (ends - starts) * steps / (_PALM_SPHERES_PER_CONE - 1)
    thumb_root = [*digits.bases[THUMB], digits.radii[THUMB, 0]]
    spheres = np.vstack([along_cones.reshape(-1, 4), thumb_root])
    return spheres[:, :3], spheres[:, 3] + _SKIN


def _thumb_attempts() -> tuple[Floats, Floats]:
    """Returns the angles (N, 5) that each attempt starts at, and those that it moves toward."""
    spreads, flexions = np.array(list(product(_THUMB_SPREADS, _THUMB_FLEXIONS)), dtype=float).T
    twists = _THUMB_TWIST_PER_SPREAD * spreads + _THUMB_TWIST_AT_NO_SPREAD
    twists = twists.clip(LEAST[THUMB, 1], _THUMB_MAX_TWIST)
    zeros = np.zeros_like(spreads)
    starts = np.column_stack([spreads, twists, flexions, zeros, zeros + _THUMB_TIP_FLEXION])
    sweeps = spreads > _THUMB_SWEEP_THRESHOLD
    travel = np.where(sweeps[:, None], _THUMB_SWEEPING, _THUMB_FLEXING)
    return starts, (starts + travel).clip(LEAST[THUMB], MOST[THUMB])


@cache
def _levers(digits: Digits, digit: int) -> Floats:
    """Returns the farthest that each sphere can be from each joint that moves it, (3, B)."""
    links, along, _ = digits.balls[digit]
    joint_distances = np.cumsum([0, *LINKS[digit, :2]])
    sphere_distances = joint_distances[links] + along
    levers: Floats = (sphere_distances - joint_distances[:, None]).clip(0)
    return levers
