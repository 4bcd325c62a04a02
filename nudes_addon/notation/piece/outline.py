"""What a Choreography comes to at each tick. It is only planned, and no body is danced."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...choreography.floor import FloorMove
from ...choreography.goals import Direction, Goal, Revolution, SpaceHold
from ...choreography.model import Choreography
from ...choreography.parts import ARM_PARTS, LEG_PARTS, Part
from ...choreography.spans import Span
from ...choreography.supports import Level
from ...engine.plan.agenda import is_twisting
from ...engine.plan.footsteps.footwork import Stance
from ...engine.plan.footsteps.stage_places import footwork_of
from ...engine.plan.limbs.limb_curves import LimbCurves, LimbPose
from ...engine.plan.limbs.links import Links
from ...engine.plan.plan import Holds, Plan
from ...geometry.arrays import Flags, Floats, transposed
from ...motion.poses.dancer import Dancer
from ...motion.poses.two_bone_ik import Limb
from .model import TICKS, tick_of

ARMS = (Part("arm", -1), Part("arm", 1))
LEGS = (Part("leg", -1), Part("leg", 1))
PELVIS, CHEST, HEAD = TRUNK = (Part("pelvis"), Part("chest"), Part("head"))
UNITS = (*ARMS, *LEGS, *TRUNK)  # Each of these is written as a whole.

_GOAL_PARTS = {
    **{"arm": ARM_PARTS, "leg": LEG_PARTS, "pelvis": ("pelvis", "torso")},
    **{"chest": ("chest", "torso", "shoulders"), "head": ("head", "face")},
}
_MARGIN = 1.5  # Seconds are planned before the dance and after it, as the engine has them.
_INTERVAL = 0.025  # Seconds between the plan's samples.
_LONGEST_ARC = math.radians(60)  # A circle is cut into arcs of no more than this.


class Outline:
    """One dancer's planned poses and footwork. Arrays have a row for each tick.

    Attributes:
        dance: The Choreography, in beats.
        seconds: The time of each tick.
        stances: For each foot, when and where it bears weight, in seconds.
    """

    def __init__(self, dancer: Dancer, dance: Choreography, last_beat: float) -> None:
        self.dancer = dancer
        self.dance = dance
        tempo = dance.tempo
        # A last jump may land after the last sign.
        end = tempo.seconds(last_beat) + _MARGIN
        beats = np.arange(math.ceil(tempo.beat(end) * TICKS) + 1) / TICKS
        changes = [beat for beat, _ in tempo.tempos if beat < beats[-1]] + [beats[-1]]
        self.seconds = np.interp(beats, changes, [tempo.seconds(beat) for beat in changes])

        times = np.arange(-_MARGIN, end + _INTERVAL, _INTERVAL)
        alone = Holds(0 * times, 0 * times)
        self._plan = plan = Plan(dancer, replace(dance, contacts=[]).in_seconds(), times, alone)
        self.work, _ = footwork_of(plan.dance, plan.agenda, plan.strides(dancer.leg_length))
        self.stances = self.work.feet
        plan.add_leg_gestures(self.work)
        self._gestures = [plan.agenda.leg_gestures(leg.side) for leg in LEGS]
        self._poses: dict[Part, LimbPose] = {}
        self._lines: dict[Part, Floats] = {}

    def tick_at(self, seconds: float) -> int:
        """Returns the nearest of its ticks."""
        beat = self.dance.tempo.beat(float(np.clip(seconds, 0, self.seconds[-1])))
        return tick_of(beat)

    # The trunk and the limbs.

    def limb(self, unit: Part) -> Limb:
        return (self.dancer.arms if unit in ARMS else self.dancer.legs)[unit.number]

    def pose(self, unit: Part) -> LimbPose:
        """Returns an arm's poses against the chest, or a leg's against the front."""
        if unit not in self._poses:
            plan = self._plan
            pose = self._sampled((plan.arms if unit in ARMS else plan.legs)[unit.number])
            if unit in LEGS and plan.floor_legs:
                lying, rows = self._sampled(plan.floor_legs[unit.number]), self.is_on_floor
                pelvis = self._against_front(plan.trunk.carried_pelvis.at(self.seconds))
                pose.links.upper[rows] = (pelvis @ lying.links.upper)[rows]
                pose.links.bend[rows], pose.end[rows] = lying.links.bend[rows], lying.end[rows]
            self._poses[unit] = pose
        return self._poses[unit]

    def _sampled(self, curves: LimbCurves) -> LimbPose:
        """The hand is as it is written, without the follow-through that will be added again."""
        upper, bend = curves.at(self.seconds).links
        return LimbPose(Links(upper.copy(), bend.copy()), curves.end.at(self.seconds).copy())

    @cached_property
    def turns(self) -> dict[Part, Floats]:
        """The rotations of each part of the trunk against the one below, as they are written."""
        trunk = self._plan.trunk
        joints = zip(TRUNK, (trunk.hips, trunk.back, trunk.head), strict=True)
        return {part: joint.at(self.seconds) for part, joint in joints}

    @cached_property
    def chest(self) -> Floats:
        """The frames that the arms and the head are carried in, against the front."""
        return self._against_front(self._plan.trunk.chest_frames.parent.at(self.seconds))

    def _against_front(self, frames: Floats) -> Floats:
        return transposed(self._plan.trunk.sign_frame.at(self.seconds)) @ frames

    def lines(self, unit: Part) -> Floats:
        """Returns the two unit vectors that tell a unit's pose, (ticks, 2, 3).

        A limb's run down its two links. Those of a part of the trunk are its up and its forward.
        """
        if unit in TRUNK:
            return transposed(self.turns[unit])[:, 1:]
        if unit not in self._lines:
            links = self.pose(unit).links
            ups = [links.upper[:, :, 1], links.lower(self.limb(unit))[:, :, 1]]
            self._lines[unit] = -np.stack(ups, axis=1)
        return self._lines[unit]

    def ankle_bends(self, leg: Part) -> Floats:
        """Returns the radians by which a free foot is flexed from pointed."""
        feet = self.pose(leg).end
        bends: Floats = np.arctan2(-feet[:, 2, 1], feet[:, 1, 1])
        return bends

    def spans(self, unit: Part) -> Iterator[Span]:
        """Yields the times, in seconds, of the movements that the unit is given."""
        floor = self._plan.floor
        implied = {goal for claims in floor.claims.values() for goal in claims.cancels}
        for goal in self._plan.all_goals.of(unit.side, *_GOAL_PARTS[unit.name]):
            # On the floor, a limb that is back to normal is left to help.
            is_let_go = isinstance(goal, Direction) and goal.vector is None and unit not in TRUNK
            is_left = goal in implied or (is_let_go and floor.covers(goal.span.start))
            if not (is_left or (unit in LEGS and is_twisting(goal))):
                yield from self._pieces(goal)

    def _pieces(self, goal: Goal) -> Iterator[Span]:
        span = goal.span
        if isinstance(goal, SpaceHold):  # It moves against its parent whenever that moves.
            carrying = [turn.span for turn in self._plan.dance.turns]
            carrying += [
                other.span
                for other in self._plan.all_goals.ending_in(span.start, span.end)
                if other.part.side in (0, goal.part.side) and other is not goal
            ]
            yield from (
                each for each in carrying if span.start < each.end and each.start < span.end
            )
        elif isinstance(goal, Revolution) and not (span.is_start or is_twisting(goal)):
            count = max(math.ceil(abs(goal.angle) / _LONGEST_ARC), 1)
            edges = np.linspace(span.start, span.end, count + 1).tolist()
            yield from map(Span, edges[:-1], edges[1:])
        else:
            yield span

    # The supports.

    @cached_property
    def fronts(self) -> Floats:
        """The radians to the right of the audience that the dancer faces."""
        return self._plan.front.at(self.seconds)

    @cached_property
    def turnouts(self) -> Floats:
        """The radians by which each leg is turned out, (2, ticks)."""
        strides = self.work.strides
        yaws = [np.interp(self.seconds, strides.front.times, own) for own in strides.turnouts]
        return np.array([-yaws[0], yaws[1]])

    def gestures(self, foot: int) -> list[Goal]:
        """Returns the goals that take that foot off the floor."""
        return self._gestures[foot]

    def written_take_off(self, time: float) -> float:
        """Returns when a jump was meant to begin, which leaves the floor at a time in seconds.

        The dancer may have needed longer to crouch, and will again if it is written the same.
        """
        flights = self._plan.dance.flights
        flight = flights[
            (number := bisect_left(flights, time, key=lambda e: e.span.end)) : number + 1
        ]
        return min([time, *(each.span.start for each in flight if each.is_unlimited)])

    def ankle(self, stance: Stance, time: float) -> complex:
        """Returns the place in the room of a standing ankle, at a time in seconds."""
        if self.work.given_supports:  # A footprint has the place of the tip of the toes.
            return stance.ball + float(self.work.foot.flat_ankle[2]) * cmath.rect(1, stance.yaw)
        over = [change for change in stance.changes if change.end <= time + 1e-6]
        return self.work.ankle(replace(stance, changes=over), time)

    @cached_property
    def levels(self) -> list[list[Level | None]]:
        """For each foot and tick, the last level that it has reached, or None if it is up."""
        levels: list[list[Level | None]] = [[None] * len(self.seconds) for _ in self.stances]
        for own, stances in zip(levels, self.stances, strict=True):
            for stance in (each for each in stances if not each.is_before_start):
                stop = self.tick_at(stance.lift) + 1
                reached = [(stance.land, stance.level), *(e[1:3] for e in stance.changes)]
                firsts = [min(self.tick_at(time), stop) for time, _ in reached]
                for first, end, (_, level) in zip(
                    firsts, [*firsts[1:], stop], reached, strict=True
                ):
                    own[first:end] = [level] * (end - first)
        return levels

    @cached_property
    def spells(self) -> list[Span]:
        """The times on the floor, in seconds."""
        return [spell.span for spell in self._plan.floor.spells]

    @cached_property
    def is_on_floor(self) -> Flags:
        return self._plan.floor.nearness(self.seconds, 1e-6) > 0

    def covers(self, time: float) -> bool:
        """Tells whether the dancer is on the floor just after a time in seconds."""
        return self._plan.floor.covers(time)

    @property
    def floor_moves(self) -> list[FloorMove]:
        """Those that are written, and those that steps and gestures stand for, in seconds."""
        return self._plan.floor.moves

    @property
    def tumbles(self) -> list[Revolution]:
        """Those that are made in the air, in seconds. The others are floor moves."""
        return self._plan.dance.tumbles
