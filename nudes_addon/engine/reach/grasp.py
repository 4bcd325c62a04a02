"""The whole of a grasp: the body reaches, and the hand closes, carries and lets go.

A `middle` is the middle of the thing that is grasped, in the scene, when the hand closes. Lengths
in *hand units* are those of `body.fingers`, in which a hand is 170 long.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...body.fingers import Hand
from ...geometry.arrays import Floats, apply, length, unit
from ...geometry.rotations import Y, about, blended
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.balance import LEVEL
from ...motion.poses.blend import crossfaded, facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from ..hands.grip_search import best_hold
from ..hands.grips import Hold, Thing
from ..hands.timeline import Keys
from .arms import (
    HandGoal,
    forearm_directions,
    lean_toward,
    let_hang,
    place_hand,
    swivel_discomforts,
)
from .body_ik import BodyIk

# The phases of the reach, as fractions of it. The release goes back through them.
_APPROACH_STARTS = 0.4  # The hand's goal starts to move in from its pre-grasp position.
_FINGERS_OPEN = 0.5
_BODY_ARRIVES = 0.68  # The cross-fade from the base is complete.
_HAND_ARRIVES = 0.8  # After this, only the fingers move.
_FINGERS_START_CLOSING = _HAND_ARRIVES - 0.04
_PREGRASP_DISTANCE = 85.0  # The hand goes straight in from this many hand units away.

# These judge how well a hold suits the arm.
_TRIAL_DISTANCE = 70  # The body leans as if the wrist were this many hand units from the middle.
_TRIAL_TIMES = np.array([0, 0.05])  # The lean is solved as a still movement at these seconds.
# The forearm is spheres at these distances from the wrist, with these radii, in hand units.
_FOREARM_OFFSETS = np.array([35, 60, 85, 110])
_FOREARM_RADII = np.array([24, 29, 33, 36])
_FOREARM_DEPTH_COST = 0.5  # For each hand unit that the forearm is in the thing.
_MAX_EXTENSION = 0.98  # A wrist that is more arm lengths than this from the shoulder overreaches.
_OVERREACH_COST = 12  # For each arm length of that.

# A thing that is just held goes before the shoulders and below them.
_CARRY_AHEAD = 1.45  # Its middle is at least this many forearm lengths ahead.
_CARRY_CLEARANCE = 0.75  # Its near side is at least this many forearm lengths ahead.
_CARRY_BELOW = 1.08  # Its middle is this many upper arm lengths down.
_FACING_SMOOTHING = 0.5  # It follows the body's facing as smoothed over this many seconds.
# A thing is carried along an arc.
_LIFT_PER_DISTANCE = 0.15  # The arc's height is this fraction of the distance.
_MAX_LIFT = 0.3  # It is at most this many forearm lengths.
_LIFT_SKEW = 0.75  # An exponent under 1 puts the top of the arc early.

# The direction to a thing is taken this many leg lengths farther ahead, so that there is one even
# for a thing that is right under the shoulders.
_AHEAD_BIAS = 0.1
_REST_TOLERANCE = 1e-3  # An arm is at rest if its rotation matrices are this near the rest pose's.


class Timing(NamedTuple):
    """The frames at which a grasp's phases begin and end.

    Attributes:
        first: The reach sets off.
        closed: The fingers have closed.
        carried: The thing has been carried to its place. It is `closed` if nothing is carried.
        opens: The fingers start to open.
        last: The body is back in its base movement. It is `opens` if the hand never lets go.
    """

    first: float
    closed: float
    carried: float
    opens: float
    last: float


class Way(NamedTuple):
    """The trajectory of the thing that is grasped.

    Attributes:
        places: Its middle in the scene, (S, 3).
        turns: Its rotation in the scene since the hand closed, (S, 3, 3).
        is_watched: Whether the head stays turned toward it once it has been carried.
    """

    places: Floats
    turns: Floats
    is_watched: bool = True


@dataclass(frozen=True, eq=False)
class GraspPlanner:
    """Plans one grasp: first a `hold` for each hand, then the thing's `Way`, then the `posture`.

    Attributes:
        frames: Each sample's frame, (S,).
        rate: The frames in a second.
        base: What the dancer does in those samples without the grasp.
    """

    dancer: Dancer
    frames: Floats
    rate: float
    base: Posture
    timing: Timing

    @property
    def row(self) -> int:
        """The sample in which the fingers have closed."""
        return self._row_at(self.timing.closed)

    def toward(self, middle: Floats, hands: list[Hand]) -> Floats:
        """Returns the horizontal unit vector from these hands' shoulders toward the thing."""
        shoulders = self.base.joints()[self.row, self._shoulder_joints(hands)]
        ahead = about(Y, facings(self.base)[self.row])[:, 2]
        return self._heading(middle - shoulders.mean(axis=0), ahead)

    def hold(self, hand: Hand, thing: Thing, middle: Floats, grip: str) -> Hold | None:
        """Returns the hold that best suits the arm when the body has leaned, if there is any."""
        arm = self._arm(hand)
        still = self.base.only([self.row] * len(_TRIAL_TIMES))
        outward = unit(middle - still.joints()[:, arm.parts[0]])
        wrists = middle - _TRIAL_DISTANCE * hand.size * outward
        # The lean takes no heed of the goal's orientations, so any will do.
        goal = HandGoal(arm, wrists, still.turns[:, 0])
        leaning = lean_toward(BodyIk(self.dancer, _TRIAL_TIMES, still), [goal])
        shoulder = leaning.joints()[0, arm.parts[0]]
        arm_costs = partial(self._arm_costs, hand, thing, middle, leaning, shoulder)
        return best_hold(hand, thing, grip, arm_costs)

    def carried(self, thing: Thing, middle: Floats, hands: list[Hand], to: Floats | None) -> Way:
        """Returns the thing's trajectory as it is carried. It stays where the hand lets it go.

        It goes `to` these places (S, 3), or else to where it is easy to hold, which moves with the
        body. It turns about the vertical, to keep the same side toward the dancer.
        """
        shoulders = self.base.joints()[:, self._shoulder_joints(hands)].mean(axis=1)
        upper_arm, forearm = self._arm(hands[0]).lengths
        facing = smoothed(self._times, np.unwrap(facings(self.base)), _FACING_SMOOTHING)
        ahead = about(Y, facing)[..., 2]
        if to is None:
            radius = hands[0].size * length(thing.points * LEVEL).max()
            distance = max(_CARRY_AHEAD * forearm, _CARRY_CLEARANCE * forearm + radius)
            destinations = shoulders + distance * ahead - _CARRY_BELOW * upper_arm * Y
            headings = ahead
        else:
            destinations = to
            headings = self._heading(to - shoulders, ahead)

        progress = ease(self._ramp(self.timing.closed, self.timing.carried))
        places = _arc(middle, destinations, progress, _MAX_LIFT * forearm)
        yaws = np.arctan2(np.cross(thing.toward, headings)[:, 1], headings @ thing.toward)
        turns = about(Y, progress * np.unwrap(yaws))
        rows = np.minimum(np.arange(len(progress)), self._row_at(self.timing.opens))
        return Way(places[rows], turns[rows], is_watched=to is not None)

    def posture(self, holds: dict[Hand, Hold], way: Way) -> tuple[Posture, Floats]:
        """Returns the movement, and the units (S,) by which a hand that should hold falls short."""
        progress = self._reach_progress()
        goals = [self._hand_goal(hand, hold, way, progress) for hand, hold in holds.items()]
        ik = BodyIk(self.dancer, self._times, self.base)
        full = lean_toward(ik, goals)
        misses = np.max([place_hand(ik, full, goal) for goal in goals], axis=0)
        self._lower_idle_arms(full, [goal.arm for goal in goals])
        if not way.is_watched:
            self._look_up(full)

        blend = ease(progress / _BODY_ARRIVES)
        posture = crossfaded(self.dancer, self._times, (self.base, full), blend)
        has_arrived = progress >= _BODY_ARRIVES
        posture.put(has_arrived, full.only(has_arrived))
        return posture, misses * (progress >= _HAND_ARRIVES)

    def finger_keys(self, hold: Hold, before: Floats, after: Floats) -> Keys:
        """Returns finger keyframes, from the pose `before` the grasp to the one `after` it."""
        first, closed, _, opens, last = self.timing
        phases = [
            (_FINGERS_OPEN, hold.opened),
            (_FINGERS_START_CLOSING, hold.opened),
            (1.0, hold.closed),
        ]
        closing = [(0.0, before), *phases]
        keys = [(first + fraction * (closed - first), pose) for fraction, pose in closing]
        if last > opens:
            opening = [*reversed(phases), (0.0, after)]
            if opens == closed:  # The closed pose has a key in this frame already.
                del opening[0]
            keys += [(last - fraction * (last - opens), pose) for fraction, pose in opening]
        return keys

    @property
    def _times(self) -> Floats:
        return self.frames / self.rate

    def _row_at(self, frame: float) -> int:
        return int(np.abs(self.frames - frame).argmin())

    def _arm(self, hand: Hand) -> Limb:
        return self.dancer.arms[hand.side == "r"]

    def _shoulder_joints(self, hands: list[Hand]) -> list[int]:
        return [self._arm(hand).parts[0] for hand in hands]

    def _heading(self, offsets: Floats, ahead: Floats) -> Floats:
        """Returns the horizontal direction of offsets from the shoulders, with a bias `ahead`."""
        return unit(offsets * LEVEL + _AHEAD_BIAS * self.dancer.leg_length * ahead)

    def _ramp(self, start: float, end: float) -> Floats:
        """Returns a linear ramp (S,), from 0 at the frame `start` to 1 at the frame `end`."""
        return ((self.frames - start) / max(end - start, 1e-9)).clip(0, 1)

    def _reach_progress(self) -> Floats:
        """Returns a ramp (S,) that rises to 1 as the hand closes, and falls as it goes back."""
        timing = self.timing
        progress = self._ramp(timing.first, timing.closed)
        if timing.last > timing.opens:
            progress = np.minimum(progress, 1 - self._ramp(timing.opens, timing.last))
        return progress

    def _arm_costs(
        self,
        hand: Hand,
        thing: Thing,
        middle: Floats,
        leaning: Posture,
        shoulder: Floats,
        rotations: Floats,
        wrists: Floats,
    ) -> Floats:
        """Scores N placements of the hand in the thing's space, as a `grip_search.ArmCost` does.

        The cost is for the wrist's discomfort, for overreaching, and for a forearm in the thing.
        """
        arm = self._arm(hand)
        goal = HandGoal(arm, middle + hand.size * wrists, rotations @ hand.axes.T)
        postures = leaning.only([0] * len(rotations))
        discomforts = swivel_discomforts(self.dancer, postures, goal)
        forearms = forearm_directions(self.dancer, postures, goal, discomforts.argmin(axis=0))

        spheres = (wrists + _FOREARM_OFFSETS[:, None, None] * forearms).reshape(-1, 3)
        distances = length(thing.nearest(spheres) - spheres).reshape(len(_FOREARM_OFFSETS), -1)
        depths = (_FOREARM_RADII[:, None] * hand.digits.girth - distances).max(axis=0).clip(0)
        extensions = length(goal.wrists - shoulder) / arm.lengths.sum()
        overreach = (extensions - _MAX_EXTENSION).clip(0)
        costs: Floats = (
            discomforts.min(axis=0) + _OVERREACH_COST * overreach + _FOREARM_DEPTH_COST * depths
        )
        return costs

    def _hand_goal(self, hand: Hand, hold: Hold, way: Way, progress: Floats) -> HandGoal:
        """Returns a goal that follows the thing, and comes in from the pre-grasp position."""
        approach = ease((progress - _APPROACH_STARTS) / (_HAND_ARRIVES - _APPROACH_STARTS))
        standoffs = _PREGRASP_DISTANCE * (1 - approach)
        local_wrists = hold.wrist + standoffs[:, None] * hold.retreat
        wrists = way.places + apply(way.turns, hand.size * local_wrists)
        return HandGoal(self._arm(hand), wrists, way.turns @ hold.rotation @ hand.axes.T)

    def _lower_idle_arms(self, posture: Posture, busy_arms: list[Limb]) -> None:
        """Lets an idle arm hang, if the base never moves it from the figure's rest pose."""
        local = self.base.local()
        at_rest = Posture.at_rest(self.dancer.rest).local()
        for arm in self.dancer.arms:
            if arm in busy_arms:
                continue
            if np.allclose(local[:, arm.parts], at_rest[:, arm.parts], atol=_REST_TOLERANCE):
                let_hang(self.dancer, arm, posture)

    def _look_up(self, posture: Posture) -> None:
        """Returns the neck and the head to the base's angles, as the thing is carried."""
        local = self.base.local()
        progress = ease(self._ramp(self.timing.closed, self.timing.carried))
        for role in ("neck", "head"):
            part = self.dancer.part(role)
            parent = self.dancer.rest.tree.parent[part]
            as_in_base = posture.turns[:, parent] @ local[:, part]
            posture.orient(part, blended(posture.turns[:, part], as_in_base, progress))


def _arc(start: Floats, destinations: Floats, progress: Floats, max_lift: float) -> Floats:
    """Returns places (S, 3) that far from the start to the destinations, lifted on the way."""
    places: Floats = start + progress[:, None] * (destinations - start)
    lift = min(_LIFT_PER_DISTANCE * float(length(destinations - start).max()), max_lift)
    places[:, 1] += lift * np.sin(np.pi * progress**_LIFT_SKEW)
    return places
