"""The guide to a reach: the limb points at its goal and the knees give. The solver leans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...choreography.goals import Reach
from ...choreography.model import Choreography
from ...choreography.parts import Part
from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, blended, trunk_turn
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.balance import LEVEL
from ...motion.poses.blend import crossfaded, facings, footholds
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Angles, Limb
from ..solver.tasks import PointTask
from .tasks import Body, to_places, to_turns

REACHERS = {
    **{"lhand": Part("hand", -1), "rhand": Part("hand", 1)},
    **{"lfoot": Part("foot", -1), "rfoot": Part("foot", 1), "gaze": Part("face")},
}
_EASY_LOOK, _MOST_LOOK = np.radians([[58, 0, 38], [150, 0, 100]])  # turn, tilt and bend
_LOOKING = 10_000.0  # the weight of a radian by which the face is off
_ELBOW_DROP = np.radians(50)
# A far goal would outweigh the limits and the balance. So each round pulls a limb only so far, in
# lengths of the leg, and the shorter pulls have the greater weights.
_FAR, _NEAR, _CLOSE, _LAST = (0.9, 8.0), (0.15, 16.0), (0.025, 40.0), (0.02, 60.0)
_THERE = 0.005  # in lengths of the leg; the limb makes up a smaller miss by itself


@dataclass(frozen=True, eq=False)
class Palm:
    """A hand's middle goes to the goals, which are by sample."""

    dancer: Dancer
    limb: Limb
    goals: Floats
    easy = 0.975  # the share of its length to which the limb stretches, before the body helps
    deepest = 0.36  # that the body sinks, in lengths of the leg
    free = 1  # of the limb's joints, while the body leans
    strained = 0.8  # the shortfall at which it does so, likewise

    @property
    def onward(self) -> float:
        """How far the point is beyond the limb's last joint."""
        return float(-self.dancer.segments[self.limb.parts[2]].shape.centres[0, 1])

    def points(self, posture: Posture) -> Floats:
        return posture.ellipsoids().centres[:, self.limb.parts[2]]

    def aim(self, posture: Posture, times: Floats) -> None:
        arm, shoulders = self.limb, posture.turns[:, self.dancer.part("shldrs")]
        vectors, nothing = (
            apply(transposed(shoulders), self.stretch(posture)),
            np.zeros(len(posture)),
        )
        # An arm goes behind by its own side. Through the back, it would whip round.
        behind = (0.2 * arm.lengths.sum() - vectors[:, 2]).clip(0)
        lacking = (1.2 * behind - arm.side * vectors[:, 0]).clip(0, 3 * behind)
        vectors[:, 0] += arm.side * lacking * ease(4 * behind / arm.lengths.sum())
        vectors += ease(8 * behind / arm.lengths.sum())[:, None] * (
            smoothed(times, vectors, 0.8) - vectors
        )
        pole = arm.pole(Angles(unit(vectors), nothing + _ELBOW_DROP, nothing))
        poses, angles = (
            posture.poses(self.dancer.segments),
            arm.pointing(vectors, pole, self.onward),
        )
        self.dancer.place_arm(poses, arm, angles, nothing - 0.5, nothing)
        for part in arm.parts:
            posture.orient(part, poses.turns[part])

    def stretch(self, posture: Posture) -> Floats:
        """From the limb's first joint toward the goal, as far as is easy."""
        vectors = self.goals - posture.joints()[:, self.limb.parts[0]]
        return no_longer(vectors, self.easy * (self.limb.lengths.sum() + self.onward))

    def pulled(self, posture: Posture, most: float, weight: float) -> PointTask:
        points = self.points(posture)
        goals = points + no_longer(self.goals - points, most * self.dancer.leg_length)
        return to_places(posture, self.limb.parts[2], points, goals, weight)


class Wrist(Palm):
    """The arm is left a little bent, since the hand has yet to be turned."""

    easy, deepest, onward = 0.96, 0.55, 0.0

    def points(self, posture: Posture) -> Floats:
        return posture.joints()[:, self.limb.parts[2]]


class Tip(Palm):
    """Of a pointed foot."""

    deepest, free, strained = 0.25, 2, 0.4

    @property
    def onward(self) -> float:
        return float(-self.dancer.feet[self.limb.side > 0].pointed[1])

    def points(self, posture: Posture) -> Floats:
        return self.dancer.feet[self.limb.side > 0].tip(posture.poses(self.dancer.segments))

    def aim(self, posture: Posture, times: Floats) -> None:
        leg, foot, turn = (
            self.limb,
            self.dancer.feet[self.limb.side > 0],
            about(Y, facings(posture)),
        )
        vectors = apply(transposed(turn), self.stretch(posture))
        pole = np.cross(unit(vectors), about(Y, leg.side * 0.3) @ X)
        poses = posture.poses(self.dancer.segments)
        shin = self.dancer.place_leg(poses, leg, turn, leg.pointing(vectors, pole, self.onward))
        foot.place(poses, shin, shin)
        for part in (*leg.parts[:2], *foot.parts):
            posture.orient(part, poses.turns[part])


def dance_over(
    dancer: Dancer, times: Floats, base: Posture, dance: Choreography
) -> tuple[Posture, list[Floats]]:
    """Adds the reaches of a Choreography in seconds to a movement that is danced already.

    Gives also for each, by sample, how far it falls short when it has arrived. For the face that
    is in radians, and otherwise in units.
    """
    misses = []
    for reach in dance.reaches:
        share = _share_of(reach, times)
        base, own = _reached(Body(dancer, times, base), reach.part, np.array(reach.places), share)
        misses.append(own * (share >= share.max()))
    return base, misses


def _share_of(reach: Reach, times: Floats) -> Floats:
    span, within = reach.span, reach.within
    going = (times - within.start) / (span.start - within.start)
    coming = (within.end - times) / (within.end - span.end) if within.end < np.inf else 1.0
    share: Floats = np.minimum(going, coming).round(9).clip(0, 1)
    return share


def _reached(body: Body, part: Part, goals: Floats, share: Floats) -> tuple[Posture, Floats]:
    """With that share of the reach made. Gives also how far a whole reach falls short."""
    dancer, times, base, side, steps = body.dancer, body.times, body.base, part.number, None
    if part.name == "face":
        full, misses = _looking(body, goals)
    else:
        is_foot = part.name == "foot"
        end = (
            Tip(dancer, dancer.legs[side], goals)
            if is_foot
            else Palm(dancer, dancer.arms[side], goals)
        )
        full = within_reach(body, [end])
        tasks = [end.pulled(full, *_LAST), body.clear(end.limb)]
        full = body.closed_in(full, end.limb.parts, tasks)
        misses = length(goals - end.points(full))
        if is_foot:
            steps = [0 * share, 0 * share]
            # The weight is off the foot before it lifts.
            steps[side], share = ((share - 0.3) / 0.7).clip(0, 1), np.minimum(1.5 * share, 1)
    shown = crossfaded(dancer, times, (base, full), ease(share), steps)
    if part.name != "face":  # A blend of two bends with different twists leaves a hinge's plane.
        hinges = dancer.feet[side].toes if steps else [dancer.arms[side].parts[1]]
        rows, limited = base.strain(hinges) < 0.1, shown.only(slice(None))
        limited.limit(hinges)
        shown.put(rows, limited.only(rows))
        legs = [leg for leg in dancer.legs if leg is not end.limb]
        fades = np.flatnonzero((share > 0) & (share < 1))
        if len(fades) > 1:
            fading = Body(dancer, times[fades], base.only(fades))
            shown.put(fades, fading.eased(shown.only(fades), legs, share[fades]))
    # A reach that has faded must leave nothing, not even rounding.
    shown.put(share <= 0, base.only(share <= 0))
    return shown, misses


def within_reach(body: Body, ends: Sequence[Palm]) -> Posture:
    """With the trunk and the legs doing what they must for these to get to their goals."""
    dancer, base, limbs = body.dancer, body.base, [end.limb for end in ends]
    posture, leg, first = base.only(slice(None)), dancer.leg_length, ends[0]
    goals, joints = np.mean([end.goals for end in ends], axis=0), base.joints()
    short = [length(e.goals - joints[:, e.limb.parts[0]] - e.stretch(base)) for e in ends]
    effort = (np.max(short, axis=0) / (first.strained * leg)).clip(0, 1)
    if isinstance(first, Tip):
        tips, ankles = (each[int(first.limb.side < 0)] for each in footholds(dancer, base))
        over = 0.35 * tips + 0.65 * ankles
        posture.origins += (over - base.centre_of_mass()) * LEVEL
    else:
        over = _ventured(body, goals, smoothed(body.times, effort, 0.5))
    # Descent cannot bend a knee that is quite straight, so any effort unlocks them.
    drop = (base.origins[:, 1] - goals[:, 1] - 0.1 * leg).clip(0.02 * leg, first.deepest * leg)
    posture.origins[:, 1] -= smoothed(body.times, drop * effort, 0.5)
    body.plant(posture, dancer.legs)
    free = [part for end in ends for part in end.limb.parts[: end.free]]

    def aimed(posture: Posture) -> Posture:
        for end in ends:
            end.aim(posture, body.times)
        return posture

    def leaned(posture: Posture, pull: tuple[float, float]) -> Posture:
        return body.leaned(posture, free, [end.pulled(posture, *pull) for end in ends], over)

    posture = leaned(aimed(posture), _FAR)
    _hang_on(body, posture, [arm for arm in dancer.arms if arm not in limbs])
    # The lean has moved each limb's root, so an elbow or a knee is set anew.
    posture = aimed(posture)
    for pull in (_NEAR, _CLOSE, _CLOSE):
        posture = leaned(posture, pull)
        if all(length(end.goals - end.points(posture)).max() < _THERE * leg for end in ends):
            break
    return posture


def _hang_on(body: Body, posture: Posture, arms: Sequence[Limb]) -> None:
    """An idle arm keeps most of its direction while the trunk leans."""
    for upper in (arm.parts[0] for arm in arms):
        posture.orient(upper, blended(posture.turns[:, upper], body.base.turns[:, upper], 0.7))
        posture.limit([upper])


def _ventured(body: Body, goals: Floats, effort: Floats) -> Floats:
    """The centre of mass, moved toward the goal and still well over the feet that are down."""
    centres, (tips, ankles) = body.base.centre_of_mass(), footholds(body.dancer, body.base)
    way, leg = unit((goals - centres) * LEVEL), body.dancer.leg_length
    is_down = tips[..., 1] - tips[..., 1].min(axis=0) < 0.01 * leg
    rooms = dot(np.array([0.75 * tips + 0.25 * ankles, ankles]) - centres, way) * is_down
    room = smoothed(body.times, rooms.max(axis=(0, 1)), 0.5).clip(0, 0.15 * leg)
    result: Floats = centres + (0.7 * effort * room)[:, None] * way
    return result


def _looking(body: Body, goals: Floats) -> tuple[Posture, Floats]:
    """The trunk takes what is past the neck's easy range."""
    posture, joints = body.base.only(slice(None)), [body.dancer.part(e) for e in ("neck", "head")]
    head, over = joints[1], body.base.centre_of_mass()
    turn_head(body, posture, goals, 1.0)
    task = to_turns(head, _facing(body, posture, goals, 1.0, _MOST_LOOK), _LOOKING)
    posture = body.leaned(posture, [], [task], over)
    for _ in range(2):  # The head moves as it turns, which changes the line to the goal.
        task = to_turns(head, _facing(body, posture, goals, 1.0, _MOST_LOOK), _LOOKING)
        posture = body.closed_in(posture, joints, [task])
    line = unit(goals - posture.ellipsoids().centres[:, head])
    return posture, 2 * np.arcsin((length(posture.turns[:, head] @ Z - line) / 2).clip(0, 1))


def turn_head(body: Body, posture: Posture, goals: Floats, share: float) -> None:
    """That share of the way to the goals, as far as is easy."""
    neck, head, shoulders = (body.dancer.part(role) for role in ("neck", "head", "shldrs"))
    facing = _facing(body, posture, goals, share, _EASY_LOOK)
    for part, turns in ((neck, blended(posture.turns[:, shoulders], facing, 0.45)), (head, facing)):
        posture.orient(part, turns)
        posture.limit([part])


def _facing(body: Body, posture: Posture, goals: Floats, share: float, most: Floats) -> Floats:
    """The head's orientations, by at `most` these angles against the shoulders."""
    frames = posture.turns[:, body.dancer.part("shldrs")]
    heads = posture.ellipsoids().centres[:, body.dancer.part("head")]
    x, y, z = apply(transposed(frames), goals - heads).T
    wanted = share * np.column_stack([np.arctan2(x, z), 0 * x, np.arctan2(-y, np.hypot(x, z))])
    angles = wanted.clip(-most, most)
    # A goal that passes behind must not whip the head round.
    passes = np.abs(np.diff(wanted[:, 0], prepend=wanted[0, 0])) > np.pi * share
    away = np.abs(body.times[:, None] - body.times[passes]).min(axis=1, initial=np.inf)
    angles += ease(2 - away / 0.4)[:, None] * (smoothed(body.times, angles, 0.8) - angles)
    result: Floats = frames @ trunk_turn(angles)
    return result


def no_longer(vectors: Floats, most: float) -> Floats:
    result: Floats = vectors * (most / np.maximum(length(vectors), most))[:, None]
    return result
