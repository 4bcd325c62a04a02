"""Poses a party's dancers from their plans, for one window of samples.

The result is the *guide*: a movement that has the style and is nearly true. It may still collide,
pass a joint's limit or leave a contact a little open, which the solver then mends.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...body.limits import joint_angles
from ...choreography.contacts import Contact
from ...geometry.arrays import Floats, length, transposed
from ...geometry.rotations import X, Y, about, blended, from_rotation_vector, trunk_turn
from ...motion.easing import ease
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ..accompaniment.accompanist import Accompanist
from ..correction.demands import Gaps
from ..locomotion.body_path import BodyTargets, Lead, carry_body
from ..locomotion.swing_leg import Gesture, LegPose
from .barre_arms import rest_hands
from .barre_contact import meet_rail
from .bodies import Body
from .carrying import carry, counterpoise
from .compensation import pelvis_yield, swing_arms, turn_chest, widen_arms
from .contacts import make_contact, party_contacts
from .curves.timing import arrival_row
from .floor.dancing import dance_spells
from .limbs.limb_curves import LimbPose
from .limbs.links import Links
from .plan import Plan
from .trunk.trunk import TrunkFrames
from .tumbling import tumble

# A foot that flexes to clear the floor is turned up from pointed by this angle.
_FLEXED_FOOT = np.radians(-88)
# It flexes by `ease(offset - height / range)`, where the height of its ankle above that of a
# hanging leg is in lengths of the leg. That is fully below 0.02, and not at all above 0.22.
_FLEXING_RANGE = 0.2
_FLEXING_OFFSET = 1.1
# A foot is on the floor where the weight of its touch is above this.
_FULL_TOUCH = 0.999


class PendingContact(NamedTuple):
    """A contact that the guide has nearly made, and that the solver is to make exact."""

    member: int  # the index in the party of the dancer who makes it
    other_member: int  # and of the dancer who has the other part
    contact: Contact
    gaps: Gaps  # Its rows are the window's, and its parts are numbered as in each one's own figure.


def guide(party: list[Plan], rows: slice) -> tuple[list[Posture], list[PendingContact]]:
    """Return each dancer's guide in these samples, and the contacts that are still to be closed.

    Each dancer is first posed alone. The contacts are made next, and the arms that are still free
    then accompany the legs. A hand goes to the barre last, whatever else it had to do.
    """
    bodies = [
        Body(plan.dancer, posture.poses(plan.dancer.segments))
        for plan, posture in zip(party, _pose_with_lifts(party, rows), strict=True)
    ]
    fronts = [about(Y, plan.front.yaws[rows]) for plan in party]
    pending = _make_contacts(party, rows, bodies, fronts)

    postures = []
    for member, (plan, body, front) in enumerate(zip(party, bodies, fronts, strict=True)):
        if not plan.dance.is_literal:
            swing_arms(plan, rows, body.poses, front)
            widen_arms(plan, rows, body.poses, front)
        if plan.barre:
            engaged = rest_hands(plan.barre.only(rows), body, plan.times[rows], front)
            pending = [_yielding_to_barre(each, member, engaged) for each in pending]
        pelvis_places = body.poses.joints[plan.dancer.trunk[0]]
        postures.append(Posture.of_poses(plan.dancer.rest, body.poses, pelvis_places))
        meet_rail(plan, rows, postures[-1])
    return postures, pending


def _yielding_to_barre(
    pending: PendingContact, member: int, engaged: list[Floats]
) -> PendingContact:
    """Return the contact without the samples in which this member has its hand at the barre."""
    part = pending.contact.part
    if pending.member != member or part.limb.name != "arm":
        return pending
    is_free = engaged[part.number][pending.gaps.samples] == 0
    return pending._replace(gaps=pending.gaps.only(is_free))


def _make_contacts(
    party: list[Plan], rows: slice, bodies: list[Body], fronts: list[Floats]
) -> list[PendingContact]:
    """Bring the parts of each contact together, changing the bodies in place."""
    times = party[0].times[rows]
    pending = []
    for member, other_member, contact in party_contacts([plan.dance for plan in party]):
        retimed = party[member].fitted_between_steps(contact)
        gaps = make_contact(retimed, bodies[member], bodies[other_member], times, fronts[member])
        if gaps is not None:
            pending.append(PendingContact(member, other_member, contact, gaps))
    return pending


def _pose_with_lifts(party: list[Plan], rows: slice) -> list[Posture]:
    """Pose each dancer alone. A bearer is then posed again, to balance the partner's weight."""
    times = party[0].times[rows]
    dancers = [plan.dancer for plan in party]
    postures = [_pose_alone(plan, rows) for plan in party]
    for member, plan in enumerate(party):
        lifts = [lift for lift in plan.lifts if lift.load(times).any()]
        if not lifts:
            continue
        yaws = plan.front.yaws[rows]
        trial = [posture.only(slice(None)) for posture in postures]
        for lift in lifts:
            carry(lift, dancers, trial, times, yaws)
        shifts = np.sum([counterpoise(lift, trial, times) for lift in lifts], axis=0)
        postures[member] = _pose_alone(plan, rows, shifts)
        for lift in lifts:
            carry(lift, dancers, postures, times, yaws)
    return postures


def _pose_alone(plan: Plan, rows: slice, shifts: Floats | float = 0.0) -> Posture:
    """Return one dancer's turns and gestures, carried over the supports, but with no contacts.

    `shifts` is (N, 3): how far the weight is to be off the feet.
    """
    times = plan.times[rows]
    yaws = plan.front.yaws[rows]
    stays = {part: track.only(rows) for part, track in plan.support_tracks.items()}
    frames = plan.trunk.at(times)
    legs = [curves.at(times) for curves in plan.legs]

    yielding = pelvis_yield(plan.dancer, frames, [leg.links for leg in legs], stays, yaws)
    upper_body = plan.upper_body(times, frames, yielding if yielding.any() else None)
    if not plan.dance.is_literal:
        turn_chest(plan, times, upper_body)

    lead = None
    if plan.steering:
        lead = Lead(*(array[rows] for array in plan.steering.lead))
        _lean(upper_body, plan.steering.lean[rows])
        shifts = shifts + plan.steering.counterpoise[rows]
    sinking = plan.trunk.shifts.sinking(times)
    for lift in plan.lifts:
        sinking = np.maximum(sinking, lift.plie(times))

    targets = BodyTargets(
        yaws,
        upper_body,
        [_leg_gesture(plan, rows, index, leg) for index, leg in enumerate(legs)],
        plan.weights.poise[rows],
        sinking,
        lead,
        _elevations(plan, times),
        plan.weights.plie[rows],
        _accompaniment(plan, rows, frames, yielding, upper_body),
        shifts,
        0.0 if plan.dance.style.is_plain else plan.dance.style.inertia,
    )
    posture = carry_body(plan.dancer, stays, targets, plan.dance.ground)
    tumble(plan.dancer, posture, times, yaws, plan.dance.tumbles)
    dance_spells(plan.floor, plan.trunk, plan.floor_legs, times, posture)
    return posture


def _accompaniment(
    plan: Plan, rows: slice, frames: TrunkFrames, yielding: Floats, written: Poses
) -> Callable[[Poses, Floats], Poses] | None:
    """Return what makes the `written` upper body answer a sketch of the whole, if anything does."""
    times = plan.times[rows]
    if not plan.leeway or len(times) < 2:
        return None
    yaws = plan.front.yaws[rows]
    written_pelvis = length(joint_angles(transposed(frames.front) @ frames.pelvis))
    written_spine = length(joint_angles(transposed(frames.pelvis) @ frames.chest))
    accompanist = Accompanist(
        plan.dancer,
        plan.dance.style,
        times,
        yaws,
        plan.leeway.only(rows),
        written_trunk=np.maximum(written_pelvis, written_spine),
        pelvis_yield=joint_angles(trunk_turn(yielding)),
    )

    def accompany(sketch: Poses, pelvis_path: Floats) -> Poses:
        # The trunk answers the arms as they will swing, and not as they hang.
        swung = sketch.only(slice(None))
        swing_arms(plan, rows, swung, about(Y, yaws))
        return accompanist.accompanied(written, swung, pelvis_path)

    return accompany


def _lean(poses: Poses, rotation_vectors: Floats) -> None:
    """Lean all that has been posed, as one piece about the pelvis."""
    rotations = from_rotation_vector(rotation_vectors)
    for part in list(poses.turns):
        poses.place(part, rotations @ poses.turns[part])


def _elevations(plan: Plan, times: Floats) -> list[tuple[int, float]]:
    """Return the row and the height of each written height of a jump within these times."""
    elevations = []
    for span, height in plan.dance.elevations:
        time = max(span.end, 0)
        if times[0] < time < times[-1]:
            elevations.append((arrival_row(times, time), height))
    return elevations


def _leg_gesture(plan: Plan, rows: slice, index: int, pose: LimbPose) -> Gesture:
    """Return what a leg does wherever it is free. `index` is 0 for the left and 1 for the right."""
    weights = plan.weights
    looseness = plan.legs[index].looseness(plan.times[rows])

    angles = pose.links.angles(plan.dancer.legs[index])
    flexing = _foot_flexing(plan, rows, index, pose.links, looseness)
    foot = blended(pose.end, about(X, _FLEXED_FOOT), flexing)
    straight_toes = np.tile(np.eye(3), (len(foot), 1, 1))
    return Gesture(
        LegPose(angles, foot, straight_toes),
        plan.is_leg_at_goal[index][rows],
        weights.floor_touch[index][rows] > _FULL_TOUCH,
        1 - looseness,
        weights.floor_release[index][rows],
    )


def _foot_flexing(plan: Plan, rows: slice, index: int, links: Links, looseness: Floats) -> Floats:
    """Return (N,): how fully a foot that hangs loosely near the floor flexes to clear it.

    It does not if it is to touch the floor.
    """
    weights = plan.weights
    height = 1 + links.chord(plan.dancer.legs[index])[:, 1] / plan.dancer.leg_length
    flexing = ease(_FLEXING_OFFSET - height / _FLEXING_RANGE) * looseness
    flexing *= 1 - weights.floor_touch[index][rows]
    return flexing
