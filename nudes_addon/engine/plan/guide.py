"""The guide for a window of a party's plans: a movement that has the style, and is nearly true."""

from typing import NamedTuple

import numpy as np

from ...choreography.contacts import Contact
from ...geometry.arrays import Floats, transposed, unit
from ...geometry.rotations import X, Y, Z, about, blended, from_rotation_vector
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.posture import Posture
from ..correction.demands import Gaps
from ..locomotion.body_path import BodyTargets, Lead, progress
from ..locomotion.swing_leg import Gesture, LegPose
from . import contacts
from .accompaniment import crossing_turn, swing_arms, turn_chest, widen_arms
from .bodies import Body
from .curves.timing import row_at
from .limbs import Links
from .plan import Plan
from .trunk import give_to
from .tumbling import spin, tumble

_FLEXED = np.radians(-88)


class Touch(NamedTuple):
    """A contact that the solver is to finish."""

    dancer: int
    whose: int  # the other part is
    contact: Contact
    gaps: Gaps


class Anchor(NamedTuple):
    """Where a dancer's pelvis is in one sample. After a tumble or a spin, no plan knows."""

    row: int
    place: Floats


def guide(
    party: list[Plan], rows: slice, anchors: list[Anchor | None]
) -> tuple[list[Posture], list[Touch]]:
    times, bodies, touches = party[0].times[rows], [], []
    for plan, anchor in zip(party, anchors, strict=True):
        posture = _alone(plan, rows)
        if anchor and (plan.dance.tumbles or plan.spins.any()):
            posture.origins += (anchor.place - posture.origins[anchor.row - rows.start]) * (1, 0, 1)
        bodies.append(Body(plan.dancer, posture.poses(plan.dancer.segments)))
    fronts = [about(Y, plan.front.yaws[rows] + plan.spins[rows]) for plan in party]
    for number, contact in contacts.in_order([plan.dance for plan in party]):
        whose = number if contact.partner is None else contact.partner
        timed = party[number].once_free(contact)
        if gaps := contacts.make(timed, bodies[number], bodies[whose], times, fronts[number]):
            touches.append(Touch(number, whose, contact, gaps))
    postures = []
    for plan, (dancer, poses), front in zip(party, bodies, fronts, strict=True):
        if not plan.dance.is_literal:
            swing_arms(plan, rows, poses, front)
            widen_arms(plan, rows, poses, front)
        postures.append(Posture.of_poses(dancer.rest, poses, poses.joints[dancer.trunk[0]]))
    return postures, touches


def _alone(plan: Plan, rows: slice) -> Posture:
    """Turns, gestures, and the body over its supports."""
    dancer, times, facing = plan.dancer, plan.times[rows], plan.front.yaws[rows]
    bearing, legs = plan.trunk.at(times), [curves.at(times) for curves in plan.legs]
    into_pelvis = transposed(bearing.pelvis) @ bearing.fronts
    thighs = (-(into_pelvis @ links.upper)[:, :, 1] for links in legs)
    stays = {part: stay.only(rows) for part, stay in plan.stays.items()}
    give = np.sum([give_to(*each) for each in zip(dancer.legs, thighs, strict=True)], axis=0)
    give[:, 0] += crossing_turn(dancer, stays, facing)
    poses, lead = plan.upper_body(times, bearing, give if give.any() else None), None
    if not plan.dance.is_literal:
        turn_chest(plan, times, poses)
    if steering := plan.steering:
        lead, lean = (
            Lead(*(each[rows] for each in steering.lead)),
            from_rotation_vector(steering.lean[rows]),
        )
        for part in list(poses.turns):
            poses.place(part, lean @ poses.turns[part])
    carriage = BodyTargets(
        facing,
        poses,
        [_gesture(plan, rows, side, links) for side, links in enumerate(legs)],
        plan.poised[rows],
        plan.trunk.sinking(times),
        lead,
        [
            (row_at(times, max(span.end, 0) - 0.002), height)
            for span, height in plan.dance.elevations
            if times[0] < max(span.end, 0) < times[-1]
        ],
        plan.in_plie[rows],
    )
    posture = progress(dancer, stays, carriage, plan.dance.ground)
    tumble(dancer, posture, times, facing, plan.dance.tumbles)
    spin(posture, plan.spins[rows])
    return posture


def _gesture(plan: Plan, rows: slice, side: int, links: Links) -> Gesture:
    """A foot that hangs loosely near the floor flexes to clear it, unless it is to touch.

    The leg of one who sits goes no lower than the floor.
    """
    times, leg, seated = plan.times[rows], plan.dancer.legs[side], plan.seated[rows]
    touching, looseness = plan.touching[side][rows], plan.legs[side].looseness.at(times)
    height = 1 + links.chord(leg)[:, 1] / plan.dancer.leg_length
    low = ease(1.1 - height / 0.2) * looseness
    low *= (1 - touching) * (1 - seated)
    if plan.pitch.any():
        low *= smoothed(times, 1.0 * (plan.pitch[rows] == 0), 0.6)
    angles = links.angles(leg)
    raising = np.outer(seated * (-angles.direction[:, 1]).clip(0), Y + Z)
    angles = angles._replace(direction=unit(angles.direction + raising))
    foot = blended(links.end, about(X, _FLEXED), low)
    pose = LegPose(angles, foot, np.tile(np.eye(3), (len(foot), 1, 1)))
    at_goal, releasing = plan.at_goals[side][rows], plan.releasing[side][rows]
    return Gesture(pose, at_goal, touching > 0.999, 1 - looseness, releasing)
