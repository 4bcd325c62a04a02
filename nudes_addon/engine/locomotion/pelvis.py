"""Places the pelvis over the legs: how high it is, and how it is centred between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import Flags, Floats, length, runs_of, unit
from ...geometry.rotations import Y
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope, without_jolts
from ...motion.poses.balance import GRAVITY, LEVEL
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from .centre_of_mass import smooth_heights
from .flight import JumpHeights, nearest_flights, set_elevations, with_flights
from .stance_leg import STANCE_FLEXION, StanceLeg
from .swing_leg import SwingPhases

WEIGHT_TRANSFER_TIME = 0.3  # Seconds in which a support takes the weight, or gives it up.

# Feet can drive a body along the floor, or up and down over it, only so hard.
_FIRMEST_PUSH = 0.5 * GRAVITY
_JOLT_SMOOTHING = 0.4  # Seconds.

# The flexion of a knee, while the body travels.
_LEAST_FLEXION = np.radians(4)
_LOADING_FLEXION = np.radians(7)  # A knee yields by this at least after a step, and aims at twice.
_PULLING_UP_TIME = 0.25  # Seconds before a step onto a risen leg, in which the knees stop yielding.
_STIFFENING_TIME = 0.32  # Seconds over which that is smoothed.
_DIP_TIME = 0.3  # Seconds. A dip that is shorter than this is begun early.
_UNLOADED_SLACK = 0.3  # Leg lengths that the pelvis may be above what a leg with no load asks for.

# The flexion of a knee in a jump.
_TAKE_OFF_FLEXION = np.radians(10)
_FLIGHT_TIMES = (0.13, 0.2, 0.5)  # Seconds, for which the next two are given.
_LANDING_FLEXIONS = np.radians((24, 18, 28))  # A straighter knee would buckle all at once.
_PLIE_FLEXIONS = np.radians((0, 46, 64))  # The last is about the deepest with the heels down,
_FONDU = np.radians(57)  # and this is on one leg, which slants in under the body.

# The shift of the pelvis toward one foot that makes two legs bend alike.
_MOST_SHIFT = 0.06  # Leg lengths, with the feet under the hips.
_MOST_SHIFT_PER_WIDTH = 0.3  # It may be greater by this share of the stance's width beyond that.
_SHIFT_ITERATIONS = 4
_SHIFT_GAIN = 0.95  # The share of Newton's step that each of those takes.
_MOST_DRAG = 0.1  # Leg lengths by which a far foot may draw the pelvis down.
_HOLDING_BACK_TIME = 0.7  # Seconds.
_LUNGING_BENDS = np.radians(20)  # Knees that differ by over half of this begin to make a lunge,
_LUNGING_WIDTH = 0.55  # if the feet are half this many leg lengths farther apart than the hips.
_MOST_LUNGE = 0.2  # The share of that width by which the pelvis then goes toward the bent knee.
_UNLIKE_BENDS = 0.1  # Radians. Knees that are asked to differ by this are left to.


@dataclass(frozen=True, eq=False)
class Pelvis:
    """What decides the pelvis's place. Pairs are left, then right, and arrays are by sample.

    In the methods, `places` (S, 3) are the pelvis's level places, and `poses` has the trunk.
    """

    dancer: Dancer
    times: Floats
    legs: list[StanceLeg]
    phases: list[SwingPhases]
    airborne: Flags
    loads: Floats  # (2, S): the feet's, against each other.
    # These four are as `BodyTargets` has them.
    poised: Floats
    sinking: Floats | float
    in_plie: Floats | float
    inertia: float

    def origins(
        self, poses: Poses, places: Floats, mass_heights: Floats, elevations: dict[int, float]
    ) -> Floats:
        """Returns the pelvis's places (S, 3) in the room, from the level ones that balance it.

        The centre of mass is above the pelvis by `mass_heights` (S,). `elevations` has the
        pelvis's written heights in the air, by row.
        """
        places = self._steadied(self._within_reach(poses, self._centred(poses, places)))
        ceilings = self._ceilings(poses, places)
        heights = self._exact_heights(poses, places)
        if (self.poised != 1).any():
            travelling = self._travelling_heights(poses, places, ceilings)
            exactness = np.maximum(self._firmness, self.in_plie)
            corrections = np.where(np.isfinite(heights), heights - travelling, 0)
            heights = travelling + exactness * corrections
            heights -= (self._firmness - self.poised) * self._early_dips(heights)
        heights = self._steadied_heights(heights, ceilings)
        if self.airborne.any():
            heights = self._with_jumps(poses, places, heights, mass_heights)
            set_elevations(self.times, heights, self.airborne, elevations)
        origins: Floats = places + np.minimum(heights, ceilings)[:, None] * Y
        return origins

    def _steadied(self, places: Floats) -> Floats:
        """Each rule for the pelvis is smooth alone, but one may hand over to another at once."""
        steady = without_jolts(self.times, places, _FIRMEST_PUSH, _JOLT_SMOOTHING)
        if steady is places:
            return places
        # A spring onto a pulled-up leg is to be sudden, and some styles want each position exact.
        exactness = np.maximum(self._stiffness, (1 - self.inertia) * self.poised)
        exactness = upper_envelope(self.times, exactness, _JOLT_SMOOTHING).clip(0, 1)
        eased: Floats = places + (1 - exactness[:, None]) * (steady - places)
        return eased

    def _steadied_heights(self, heights: Floats, ceilings: Floats) -> Floats:
        """Returns the heights (S,) with no jolt, and still within the legs' reach."""
        low = np.minimum(heights, ceilings)
        is_known = np.isfinite(low)
        low = np.interp(self.times, self.times[is_known], low[is_known])
        steady = self._steadied(low[:, None])[:, 0]
        if np.array_equal(steady, low):
            return heights
        steady -= upper_envelope(self.times, steady - ceilings, _DIP_TIME)
        changed: Floats = np.where(steady == low, heights, steady)
        return changed

    @property
    def _asked_bends(self) -> list[Floats]:
        """The flexion (S,) that is asked of each knee."""
        return [np.maximum(leg.track.bends, self.sinking) for leg in self.legs]

    @cached_property
    def _firmness(self) -> Floats:
        """A weight (S,) that is 1 where the body is poised, or each standing leg is pulled up."""
        return np.maximum(self.poised, self._stiffness)

    @cached_property
    def _stiffness(self) -> Floats:
        """A weight (S,) that is 1 where each standing leg is pulled up."""
        nearness = np.array([leg.track.nearness(_PULLING_UP_TIME) for leg in self.legs])
        pulled_up = np.array([leg.pulled_up for leg in self.legs])
        is_any = (nearness * pulled_up).max(axis=0)
        is_each = 1 - (nearness * (1 - pulled_up)).max(axis=0)
        # A knee that stiffened at once, as the other foot left, would throw the body up.
        return 1 - upper_envelope(self.times, 1 - is_any * is_each, _STIFFENING_TIME)

    @property
    def _is_double_support(self) -> Flags:
        return self.legs[0].down & self.legs[1].down

    def _heights_by_leg(self, poses: Poses, places: Floats, bends: Sequence[Floats]) -> Floats:
        """Returns the heights (2, S) that give the knees these bends. A free leg's is infinite."""
        pairs = zip(self.legs, bends, strict=True)
        return np.array([leg.pelvis_heights(poses, places, bend) for leg, bend in pairs])

    def _ceilings(self, poses: Poses, places: Floats) -> Floats:
        """Returns the pelvis's ceiling (S,). Only a poised or risen leg may be straight."""
        by_leg = []
        for leg in self.legs:
            travelling = (1 - self.poised) * (1 - leg.pulled_up)
            least_bends = _LEAST_FLEXION + _LOADING_FLEXION * leg.roll.loading_response
            by_leg.append(leg.pelvis_ceilings(poses, places, travelling * least_bends))
        ceilings: Floats = np.min(by_leg, axis=0)
        return ceilings

    def _exact_heights(self, poses: Poses, places: Floats) -> Floats:
        """Returns the heights (S,) at which the lower leg's knee is exactly as it is asked to be.

        If that leg lifts or lands, it hands the height over by degrees, in its swing.
        """
        by_leg = self._heights_by_leg(poses, places, self._asked_bends)
        left, right = np.where(self._is_double_support, by_leg, 0)
        heights: Floats = by_leg.min(axis=0)
        for phases, lower_by in zip(self.phases, (right - left, left - right), strict=True):
            heights -= np.where(phases.down, 0.0, phases.bridge(lower_by.clip(0)))
        return heights

    def _early_dips(self, heights: Floats) -> Floats:
        """Returns by how much (S,) the pelvis begins a dip between two straight legs early.

        Otherwise a long step would land on a locked knee, which would then have to buckle.
        """
        known = np.where(np.isfinite(heights), heights, 0)
        depths = (smoothed(self.times, known, _DIP_TIME) - known).clip(0) * self._is_double_support
        dips: Floats = upper_envelope(self.times, depths, _DIP_TIME / 2) - depths
        return dips

    def _travelling_heights(self, poses: Poses, places: Floats, ceilings: Floats) -> Floats:
        """Returns smooth heights (S,) over soft knees, which yield after each landing."""
        bends = []
        for leg in self.legs:
            travelling = (1 - self.poised) * (1 - leg.pulled_up)
            least_bends = np.maximum(STANCE_FLEXION * travelling, self.sinking)
            yielding = 2 * _LOADING_FLEXION * leg.roll.loading_response * travelling
            bends.append(np.maximum(leg.track.bends, least_bends + yielding))
        targets = (self._heights_by_leg(poses, places, bends) + self._unloaded_slack()).min(axis=0)
        targets = np.minimum(targets, ceilings)
        return smooth_heights(self.times, targets, ceilings, self.dancer.leg_length)

    def _unloaded_slack(self) -> Floats:
        """Returns heights (2, S) that keep a foot with little load from drawing the body down."""
        loaded = ease(2 * self.loads / (self.loads.max(axis=0) + 1e-300))
        return _UNLOADED_SLACK * self.dancer.leg_length * (1 - loaded)

    def _with_jumps(
        self, poses: Poses, places: Floats, heights: Floats, mass_heights: Floats
    ) -> Floats:
        """Returns the heights (S,) with each flight, which leaves and lands on stretched legs."""
        _, flight_times = nearest_flights(self.times, self.airborne)
        landing_bends = np.interp(flight_times, _FLIGHT_TIMES, _LANDING_FLEXIONS)
        bends = []
        for leg in self.legs:
            is_landing = leg.track.since < leg.track.until
            bends.append(np.where(is_landing, landing_bends, _TAKE_OFF_FLEXION))
        on_legs = self._heights_by_leg(poses, places, bends).min(axis=0)
        contact_heights = np.where(np.isfinite(on_legs), on_legs, heights)
        plie_bends = np.interp(flight_times, _FLIGHT_TIMES, _PLIE_FLEXIONS)
        plie_bends = np.where(self._is_double_support, plie_bends, plie_bends.clip(max=_FONDU))
        in_plie = self._heights_by_leg(poses, places, [plie_bends, plie_bends])
        plie_heights = (in_plie + self._unloaded_slack()).min(axis=0)
        wanted = JumpHeights(
            grounded=heights,
            contact=contact_heights,
            plie=plie_heights,
            least_top=self._least_tops(),
            mass=mass_heights,
        )
        return with_flights(self.times, self.airborne, wanted, self.dancer.leg_length)

    def _least_tops(self) -> Floats:
        """Returns the height (S,) that a foot which is down asks of the flight before it."""
        dancer = self.dancer
        standing_height = dancer.standing.joints[dancer.trunk[0]][0, 1]
        tops = np.full(len(self.times), -np.inf)
        for leg in self.legs:
            track = leg.track
            soaring = np.array([support.soaring for support in track.firsts])[track.stance]
            own = track.places[:, 1] + standing_height + soaring
            tops = np.maximum(tops, np.where(leg.down & (soaring > 0), own, -np.inf))
        return tops

    def _centred(self, poses: Poses, places: Floats) -> Floats:
        """Returns the places of a firm pelvis shifted, so that two like legs reach equally far.

        A knee that is nearly straight bends a long way for a few millimetres, so without this one
        knee would be bent in a position that should have both alike.
        """
        is_double = self._is_double_support
        if not (is_double & (self._firmness > 0)).any():
            return places
        shifts = self._centring_shifts(poses, places)
        # There is no time to shift again while the weight only passes over both feet.
        for first, stop in runs_of(is_double):
            if self.times[stop - 1] - self.times[first] < WEIGHT_TRANSFER_TIME:
                shifts[first:stop] = shifts[first]
        # While one leg swings, the shift fades or grows with that swing.
        by_left, by_right = (phases.bridge(shifts) for phases in self.phases)
        bridged = np.where(self.legs[1].down[:, None], by_left, by_right)
        centred: Floats = places + self._firmness[:, None] * bridged
        return centred

    def _within_reach(self, poses: Poses, places: Floats) -> Floats:
        """Returns the places held back toward a far foot, which would otherwise drag the body down.

        In a wide stance the weight cannot go right over one foot until the other has lifted.
        """
        rows = np.flatnonzero(self._is_double_support)
        heights = self._heights_by_leg(poses, places, self._asked_bends)[:, rows]
        runs = np.array([leg.staged_ankles[1] - leg.hips(poses) - places for leg in self.legs])
        far = length(runs[:, rows] * LEVEL).argmax(axis=0)
        each = np.arange(len(rows))
        to_far, to_near = runs[far, rows], runs[1 - far, rows]
        lowest = heights[1 - far, each] - _MOST_DRAG * self.dancer.leg_length - to_far[:, 1]
        reach = np.sqrt(np.maximum(self.dancer.leg_length**2 - lowest.clip(0) ** 2, 0))
        distances = length(to_far * LEVEL)
        needs = np.zeros(len(self.times))
        needs[rows] = np.minimum(distances - reach, (distances - length(to_near * LEVEL)) / 2).clip(
            0
        )
        if not needs.any():
            return places
        pulls = np.zeros_like(places)
        pulls[rows] = needs[rows, None] * unit(to_far * LEVEL)
        directions = unit(smoothed(self.times, pulls, 2 * _HOLDING_BACK_TIME))
        held: Floats = (
            places + upper_envelope(self.times, needs, _HOLDING_BACK_TIME)[:, None] * directions
        )
        return held

    def _centring_shifts(self, poses: Poses, places: Floats) -> Floats:
        """Returns the level shifts (S, 3) at which both standing legs ask for the same height."""
        leg_length = self.dancer.leg_length
        bends = self._asked_bends
        left_leg, right_leg = (leg.hips(poses) - leg.staged_ankles[1] for leg in self.legs)
        spread = (right_leg - left_leg) * LEVEL
        width = length(spread)
        direction = unit(spread)
        most = _MOST_SHIFT * leg_length + _MOST_SHIFT_PER_WIDTH * width
        # In a lunge one knee is much more bent than the other, and the weight goes over it.
        unlikeness: Floats = np.abs(bends[0] - bends[1])
        lunging = ease(unlikeness / _LUNGING_BENDS - 0.5)
        wideness: Floats = width / (_LUNGING_WIDTH * leg_length)
        lunging *= ease(2.0 * wideness - 1.0)
        most += lunging * _MOST_LUNGE * width
        distances = np.zeros(len(self.times))
        for _ in range(_SHIFT_ITERATIONS):
            by_leg = self._heights_by_leg(poses, places + distances[:, None] * direction, bends)
            left, right = np.where(self._is_double_support, by_leg, 0)
            steps = _SHIFT_GAIN * (right - left) * leg_length / (width + 1)
            distances = (distances + steps).clip(-most, most)
        # Legs that are meant to be unlike are left so, as are those it would not make alike.
        meant_alike = 1 - ease(unlikeness / _UNLIKE_BENDS)
        within_reach = ease(3 - 3 * np.abs(distances) / most)
        distances *= np.maximum(meant_alike * within_reach, lunging)
        shifts: Floats = distances[:, None] * direction
        return shifts
