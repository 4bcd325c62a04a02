"""Carries a body over its supports. This is the footstep engine's main loop.

While the body travels, its weight sways as an inverted pendulum does and its knees are soft. While
it is *poised*, its weight is right over its supports and its knees are exactly as they are asked
to be.

The centre of mass's level path comes first, from the supports alone. The pelvis's place depends on
where the limbs put the centre of mass, and the legs depend on the pelvis, so the body is then posed
several times over, as a fixed-point iteration.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, length, unit
from ...geometry.rotations import Y, about
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.balance import CARRIED, LEVEL, Ground
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from .centre_of_mass import pendulum_path
from .foot_roll import FootRoll
from .pelvis import WEIGHT_TRANSFER_TIME, Pelvis
from .stance_leg import StanceLeg
from .supports import FEET, SupportTrack, airborne_intervals
from .swing.posing import clear_ground, pose_leg
from .swing_leg import BodyPose, Gesture, LegPose, SwingLeg, idle_leg

# How many times the body is posed.
_TRAVELLING_ITERATIONS = 2
_EXACT_ITERATIONS = 3  # If it is ever poised or in flight.

# Balance.
_UPPER_BODY_SHARE = 0.7  # Of the mass. The first posing goes by it, since there are no legs yet.
_MASS_SMOOTHING = 0.7  # Seconds over which a travelling body averages out its limbs' swings.
_PENDULUM_HEIGHT = 1.1  # Leg lengths.
# The pelvis goes at most this many leg lengths aside, to balance the rest.
_MOST_COUNTERPOISE = 0.45
_MOST_LEAD = 0.3  # Leg lengths by which a partner can draw the weight off its feet.
_UNLOADING = 0.6  # The share of its load that a poised foot gives up, midway to a new position.

# A step that stops takes more than its share of the load at first, which brakes the body.
_BRAKING_LOAD = 3  # Against a standing foot's.
_BRAKING_ONSET = 0.06  # Seconds.
_BRAKING_TIME = 0.4  # Seconds.
_STOPPING_DELAY = 0.7  # In weight transfers. It is no stop if the other foot lifts sooner.

_IDLE_FLEXION = np.radians(55)  # Of the knee of a free leg that has no gesture.
_LEAST_ELEVATION = 0.12  # Leg lengths above its standing height, for a pelvis held in the air.


class Lead(NamedTuple):
    """Where a partner needs a dancer's weight to be."""

    places: Floats  # (S, 3), level.
    firmness: Floats  # (S,), from 0 to 1.


@dataclass(frozen=True, eq=False)
class BodyTargets:
    """What the body does above its supports. Each number is (S,), or one value for all samples."""

    facing: Floats  # The yaw of the dancer's front.
    poses: Poses  # The trunk and the arms, measured from the pelvis.
    gestures: Sequence[Gesture | None] = (None, None)  # What each leg does while it is free.
    poised: Floats | float = 0.0  # From 0, travelling, to 1, poised.
    sinking: Floats | float = 0.0  # The least flexion of a standing knee.
    lead: Lead | None = None
    # Rows in the air, each with the height that the body's lowest point is to have there.
    elevations: Sequence[tuple[int, float]] = ()
    in_plie: Floats | float = 0.0  # At 1 the knees are exactly as asked, even while it travels.
    # Given a first sketch of the whole body, it returns the trunk and the arms as they answer it.
    accompany: Callable[[Poses, Floats], Poses] | None = None
    counterpoise: Floats | float = 0.0  # (S, 3): the weight's shift, to balance a partner's.
    inertia: float = 0.0  # As a Style has it.


def carry_body(
    dancer: Dancer,
    tracks: dict[str, SupportTrack],
    targets: BodyTargets,
    ground: Ground | None = None,
) -> Posture:
    """Returns the whole body's movement over its support tracks.

    Some part must bear weight in the first sample and in the last. With no `ground`, the floor is
    level at each support's own height.
    """
    return _Locomotion(dancer, tracks, targets, ground).run()


class _Locomotion:
    """One run of the engine. Its pairs are left, then right."""

    def __init__(
        self,
        dancer: Dancer,
        tracks: dict[str, SupportTrack],
        targets: BodyTargets,
        ground: Ground | None,
    ) -> None:
        self.dancer = dancer
        self.targets = targets
        self.feet = [tracks[part] for part in FEET]
        self.times = self.feet[0].times
        self.poised = targets.poised + np.zeros(len(self.times))
        self.airborne = airborne_intervals(list(tracks.values()))
        self.fronts = about(Y, targets.facing)
        self.stance_legs = [self._stance_leg(side) for side in (0, 1)]
        self.swing_legs = [self._swing_leg(side, ground) for side in (0, 1)]
        left, right = self.feet
        self.loads = np.array([_foot_load(left, right), _foot_load(right, left)])
        self.pelvis = Pelvis(
            dancer=dancer,
            times=self.times,
            legs=self.stance_legs,
            phases=[swing.phases for swing in self.swing_legs],
            airborne=self.airborne,
            loads=self.loads,
            poised=self.poised,
            sinking=targets.sinking,
            in_plie=targets.in_plie,
            inertia=targets.inertia,
        )

    def _stance_leg(self, side: int) -> StanceLeg:
        roll = FootRoll.of(self.dancer.feet[side], self.feet[side], self.airborne)
        return StanceLeg(self.dancer, side, roll)

    def _swing_leg(self, side: int, ground: Ground | None) -> SwingLeg:
        other = self.stance_legs[1 - side]
        # A foot that is not down is no obstacle, so it is put far below the ground.
        other_ankles = other.staged_ankles[0] - np.outer(~other.down, Y) * self.dancer.leg_length
        track = self.feet[side]
        gesture = self.targets.gestures[side] or self._idle_gesture(track)
        return SwingLeg(self.dancer, side, track, gesture, self.airborne, ground, other_ankles)

    def _idle_gesture(self, track: SupportTrack) -> Gesture:
        """Returns the gesture of a leg that only hangs, before its first stance and after all."""
        is_before = self.times < track.starts[0] - WEIGHT_TRANSFER_TIME
        is_after = self.times > track.ends[-1] + WEIGHT_TRANSFER_TIME
        hanging = idle_leg(np.full(len(self.times), _IDLE_FLEXION))
        return Gesture(hanging, is_before | is_after)

    def run(self) -> Posture:
        path = self._centre_of_mass_path()
        # From the pelvis to the centre of mass, (S, 3).
        mass_offsets = _UPPER_BODY_SHARE * self.targets.poses.centre_of_mass()
        elevations: dict[int, float] = {}
        for iteration in range(self._iterations()):
            body = self._place_trunk(path, mass_offsets, elevations)
            legs = self._pose_legs(body, is_rough=iteration == 0)
            mass_offsets = self._next_mass_offsets(body.poses, mass_offsets)
            elevations = self._pelvis_elevations(body.poses)
            if iteration == 0:
                mass_offsets += self._accompany(body)
        for swing, leg in zip(self.swing_legs, legs, strict=True):
            clear_ground(swing, body, leg)
        return Posture.of_poses(self.dancer.rest, body.poses, body.origins)

    def _accompany(self, sketch: BodyPose) -> Floats | float:
        """Lets the upper body answer this sketch. Returns how far that moves the centre of mass."""
        if not self.targets.accompany:
            return 0.0
        written = self.targets.poses
        answer = self.targets.accompany(sketch.poses, sketch.origins)
        self.targets = replace(self.targets, poses=answer)
        return _UPPER_BODY_SHARE * (answer.centre_of_mass() - written.centre_of_mass())

    def _iterations(self) -> int:
        if self.airborne.any() or self.poised.any():
            return _EXACT_ITERATIONS
        return _TRAVELLING_ITERATIONS

    def _centre_of_mass_path(self) -> Floats:
        """Returns the level places (S, 3) that the centre of mass is to have."""
        leg_length = self.dancer.leg_length
        foot_pressures = [leg.roll.centres_of_pressure() for leg in self.stance_legs]
        path = self._poised_path(foot_pressures)
        if self.poised.min() < 1:
            moments = (self.loads[..., None] * foot_pressures).sum(axis=0)
            pressures = moments / (self.loads.sum(axis=0)[:, None] + 1e-300)
            height = _PENDULUM_HEIGHT * leg_length
            travelling = pendulum_path(self.times, pressures, self.airborne, height)
            path = travelling + self.poised[:, None] * (path - travelling)
        lead = self.targets.lead
        if lead:
            offsets = lead.places - path
            most = _MOST_LEAD * leg_length
            distances = lead.firmness * most * np.tanh(length(offsets) / most)
            path += distances[:, None] * unit(offsets)
        return path + self.targets.counterpoise

    def _poised_path(self, foot_pressures: list[Floats]) -> Floats:
        """Returns the mean (S, 3) of the feet's centres of pressure.

        A foot that goes to a gesture gives up its share as it goes.
        """
        count = len(self.times)
        moments = np.zeros((count, 3))
        total = np.full(count, 1e-300)
        for swing, points in zip(self.swing_legs, foot_pressures, strict=True):
            phases = swing.phases
            mid_step = np.where(phases.is_step, np.sin(np.pi * phases.phase) ** 2, 0.0)
            loads = np.ones(count)
            loads[phases.rows] -= _UNLOADING * mid_step
            moments += loads[:, None] * phases.bridge(points * LEVEL)
            total += loads * phases.bridge(np.ones(count))
        path: Floats = moments / total[:, None]
        return path

    def _place_trunk(
        self, path: Floats, mass_offsets: Floats, elevations: dict[int, float]
    ) -> BodyPose:
        """Returns the body without its legs, placed so that its centre of mass is on the path."""
        upper = self.targets.poses
        poses = Poses(upper.segments, dict(upper.turns), dict(upper.joints))
        # A travelling pelvis makes way for what is held out, but not for each swing of a leg.
        steady = smoothed(self.times, mass_offsets, _MASS_SMOOTHING)
        offsets = steady + self.poised[:, None] * (mass_offsets - steady)
        offsets *= LEVEL
        # A large trunk on short legs cannot be balanced in a deep bend, short of sitting down.
        most = _MOST_COUNTERPOISE * self.dancer.leg_length
        offsets *= (most / np.maximum(length(offsets), most))[:, None]
        origins = self.pelvis.origins(poses, path - offsets, mass_offsets[:, 1], elevations)
        return BodyPose(poses, origins, self.fronts)

    def _pose_legs(self, body: BodyPose, is_rough: bool) -> list[LegPose]:
        """Adds both legs to the body, and returns their poses."""
        legs = []
        for stance, swing in zip(self.stance_legs, self.swing_legs, strict=True):
            standing = stance.pose(body, self.targets.facing, self.poised, is_rough)
            legs.append(pose_leg(swing, body, standing, is_rough))
        return legs

    def _next_mass_offsets(self, poses: Poses, assumed: Floats) -> Floats:
        """Returns the offsets (S, 3) from the pelvis to the centre of mass, for the next posing.

        The feet stay behind as the pelvis moves, so a poised body has a little farther to go.
        """
        found = poses.centre_of_mass()
        overshoot = (1 / CARRIED - 1) * self.poised[:, None] * (found - assumed) * LEVEL
        offsets: Floats = found + overshoot
        return offsets

    def _pelvis_elevations(self, poses: Poses) -> dict[int, float]:
        """Returns, by row, the pelvis's height that gives each position in the air its own."""
        if not self.targets.elevations:
            return {}
        dancer = self.dancer
        lowest = poses.lowest(poses.turns)
        standing_height = dancer.standing.joints[dancer.trunk[0]][0, 1]
        least = standing_height + _LEAST_ELEVATION * dancer.leg_length
        return {row: max(height - lowest[row], least) for row, height in self.targets.elevations}


def _foot_load(foot: SupportTrack, other: SupportTrack) -> Floats:
    """Returns a foot's load (S,): 1 as it stands, and more as it brakes a step that stops."""
    braking = ease(foot.since / _BRAKING_ONSET) * (1 - ease(foot.since / _BRAKING_TIME))
    stays_down = ease(foot.until / WEIGHT_TRANSFER_TIME)
    other_stays_down = ease(other.until / WEIGHT_TRANSFER_TIME - _STOPPING_DELAY)
    extra = _BRAKING_LOAD * braking * stays_down * other_stays_down
    loads: Floats = foot.load(WEIGHT_TRANSFER_TIME) + np.where(foot.down, extra, 0.0)
    return loads
