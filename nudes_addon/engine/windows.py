"""Dances one window of a party's plans: it makes the guide, and has the solver mend its faults.

The solver works on one Motion of the whole party. Its `dancers` has a list for each dancer, which
takes the numbers of that figure's own parts to their numbers in the scene.
"""

from dataclasses import dataclass, replace
from typing import TypeGuard

import numpy as np

from ..analysis.collisions.detection import Finder
from ..analysis.collisions.events import Hits
from ..analysis.collisions.rules import FLOOR, Rule, Search, Things
from ..choreography.goals import Direction, Goal
from ..choreography.parts import BODY, HAND_PARTS, Part
from ..geometry.arrays import Flags, Floats, cross, dot, length, unit
from ..motion.company import together
from ..motion.filters import time_from
from ..motion.motion import Motion
from ..motion.poses.dancer import Dancer
from ..motion.poses.posture import Posture
from ..motion.poses.two_bone_ik import Limb
from .allowances import allowances
from .correction.corrector import FAULT_RADIUS, Corrector
from .correction.demands import Demands, Gaps
from .correction.leg_twist import share_twists
from .correction.scene import Scene
from .plan.barre_contact import meet_rail
from .plan.closing import close_hold
from .plan.contacts import CLOSING_WEIGHT, contact_weights
from .plan.curves.timing import arrival_row
from .plan.floor.anatomy import footings_of
from .plan.floor.shapes import LIMB_OF
from .plan.guide import PendingContact, guide
from .plan.limbs.arm_wrap import wrap_arms
from .plan.plan import Plan
from .plan.skin_contacts import meet_skin
from .shoulders import pose_collars, with_slides

# The collision finder counts in frames, and is given this many a second. Any rate would do.
_FRAME_RATE = 100.0
# Partners' arms that are still in each other are solved again, up to this many times.
_PARTNER_PASSES = 3
# After that, grazes are cleared in up to this many passes, and as many more for partners.
_POLISH_PASSES = 2
# Each looks for collisions within this many frames of what has been corrected.
_POLISH_REACH = 0.15 * _FRAME_RATE

# These are in millimetres.
_DETOUR_DISTANCE = 60.0  # A part that the solver moves farther may have gone another way round.
_ON_FLOOR_HEIGHT = 3.0  # A part of a supporting limb bears weight if it is lower than this.
_MAX_FLOOR_LIFT = 1  # What the solver leaves in the floor is lifted out by up to this much.

_SHOULDER_STRAIN = 3.0  # An arm that is this many degrees past a limit cannot point as written.
_STRAIGHT_FLEXION = np.radians(15)  # An arm with less flexion is meant to be straight.

# The limbs are in the order of `dancer.arms + dancer.legs`.
_LIMBS = [Part("arm", -1), Part("arm", 1), Part("leg", -1), Part("leg", 1)]
# A Direction is about one of a limb's three lines, each from one of its joints to another.
_LINE_JOINTS = [(0, 2), (0, 1), (1, 2)]
_LINE_OF_PART = {"arm": 0, "upper-arm": 1, "forearm": 2, "leg": 0, "thigh": 1, "shin": 2}


@dataclass(eq=False)
class Piece:
    """One dancer's movement in N samples, and what the solver had to leave undone in it.

    Attributes:
        posture: The movement.
        misses: (N, 4, 3) by limb and line, the angle by which the solver has turned that line.
        gaps: (N, 5) by limb, and last for any other part, how far its contact is left open.
        near_detour: (N,) 1 near any sample in which the solver has moved a part far, and else 0.
    """

    posture: Posture
    misses: Floats
    gaps: Floats
    near_detour: Floats

    @classmethod
    def empty(cls, plan: Plan, store: Floats | None) -> "Piece":
        """Return room for a whole dance. The orientations go in the `store`, if there is one."""
        count = len(plan.times)
        rest = plan.dancer.rest
        turns = np.empty((count, len(rest.figure.parts), 3, 3)) if store is None else store
        return cls(
            posture=Posture(rest, np.zeros((count, 3)), turns),
            misses=np.zeros((count, len(_LIMBS), len(_LINE_JOINTS))),
            gaps=np.zeros((count, len(_LIMBS) + 1)),
            near_detour=np.zeros(count),
        )

    @property
    def arrays(self) -> tuple[Floats, ...]:
        """All that it has for each sample, for copying rows between pieces."""
        return self.posture.origins, self.posture.turns, self.misses, self.gaps, self.near_detour

    def miss(self, part: Part, row: int) -> float:
        """Return the angle by which a limb, or one of its links, is off its guide in a sample."""
        return float(self.misses[row, _LIMBS.index(part.limb), _LINE_OF_PART[part.name]])

    def gaps_of(self, part: Part) -> Floats:
        """Return an (N,) view of the gaps of the limb that has this part."""
        column = _LIMBS.index(part.limb) if part.limb in _LIMBS else -1
        return self.gaps[:, column]


def dance_window(party: list[Plan], rows: slice) -> list[Piece]:
    """Return each dancer's finished movement in these samples."""
    postures, contacts = guide(party, rows)
    guide_lines = []
    for plan, posture in zip(party, postures, strict=True):
        pose_collars(plan, rows, posture)
        guide_lines.append(_limb_lines(plan.dancer, posture))
        if not plan.dance.is_literal:
            _prepare_for_solver(plan, rows, posture)

    motion = _party_motion(party, rows, postures)
    contact_gaps = [_gaps_in_scene(contact, motion) for contact in contacts]
    guide_centres = motion.centres.copy()
    if not all(plan.dance.is_literal for plan in party):
        _solve(party, rows, motion, postures, Gaps.together(contact_gaps))
        for pending in contacts:
            _close_hold(party, rows, pending, postures)

    closed = (
        motion.ellipsoids()
        if len(party) == 1
        else _party_motion(party, rows, postures).ellipsoids()
    )
    is_detour = length(motion.centres - guide_centres).max(axis=1) > _DETOUR_DISTANCE
    near_detour = (time_from(party[0].times[rows], is_detour) < FAULT_RADIUS).astype(float)
    pieces = []
    for plan, posture, guided in zip(party, postures, guide_lines, strict=True):
        solved = _limb_lines(plan.dancer, posture)
        meet_rail(plan, rows, posture)
        misses = np.arctan2(length(cross(guided, solved)), dot(guided, solved))
        no_gaps = np.zeros((len(posture), len(_LIMBS) + 1))
        pieces.append(Piece(posture, misses, no_gaps, near_detour))
    for pending, gaps in zip(contacts, contact_gaps, strict=True):
        pieces[pending.member].gaps_of(pending.contact.part)[gaps.samples] = gaps.misses(closed)
        _meet_skin(party[pending.member], rows, pending, postures)
    return pieces


def _close_hold(
    party: list[Plan], rows: slice, pending: PendingContact, postures: list[Posture]
) -> None:
    member, other_member, contact, gaps = pending
    if member == other_member or contact.part.name not in HAND_PARTS or not len(gaps.samples):
        return
    hands = [(postures[member], party[member].dancer.arms[contact.part.number])]
    if contact.is_mutual:
        hands.append(
            (postures[other_member], party[other_member].dancer.arms[contact.other.number])
        )
    _, weights = contact_weights(contact, party[0].times[rows][gaps.samples])
    fading = (weights - CLOSING_WEIGHT) / (1 - CLOSING_WEIGHT)
    close_hold(hands, postures[other_member], gaps, fading)


def _meet_skin(plan: Plan, rows: slice, pending: PendingContact, postures: list[Posture]) -> None:
    """Lay a hand that touches on a character's own skin."""
    part = pending.contact.part
    if part.name != "hand":
        return
    weights = np.zeros(len(plan.times[rows]))
    acting, own_weights = contact_weights(pending.contact, plan.times[rows])
    weights[acting] = own_weights
    own, other = postures[pending.member], postures[pending.other_member]
    meet_skin(own, plan.dancer.arms[part.number], other, pending.gaps, weights)


def is_written_direction(goal: Goal) -> TypeGuard[Direction]:
    """Tell whether a score itself says where a limb, or one of its links, is to point."""
    if not isinstance(goal, Direction) or goal.is_implied:
        return False
    return goal.vector is not None and goal.part.name in _LINE_OF_PART


def _limb_lines(dancer: Dancer, posture: Posture) -> Floats:
    """Return (N, 4, 3, 3): by limb and line, the vector along that line in the room."""
    limb_parts = [limb.parts for limb in dancer.arms + dancer.legs]
    joints = posture.joints()[:, limb_parts]
    starts, ends = np.transpose(_LINE_JOINTS)
    lines: Floats = joints[:, :, ends] - joints[:, :, starts]
    return lines


def _prepare_for_solver(plan: Plan, rows: slice, posture: Posture) -> None:
    """Share out the legs' twists, which needs no solver, and choose the arms' ways round."""
    if plan.dancer.has_usable_limits:
        for leg in plan.dancer.legs:
            share_twists(posture, leg)
    freedoms = [
        arm.looseness(plan.times[rows]) * freedom[rows]
        for arm, freedom in zip(plan.arms, plan.weights.arm_freedom, strict=True)
    ]
    wrap_arms(posture, plan.dancer, freedoms)


def _party_motion(party: list[Plan], rows: slice, postures: list[Posture]) -> Motion:
    """Return the postures as one Motion, with the party's collision rules and its shrugs."""
    frames = party[0].times[rows] * _FRAME_RATE + 1.0
    motions = [posture.motion(frames) for posture in postures]
    all_parts = [list(range(len(posture.rest.figure.parts))) for posture in postures]
    motion = together(motions, all_parts, [""] * len(party))

    parts = list(motion.dancers)
    rules = tuple(allowances(party, parts))
    motion = replace(motion, rate=_FRAME_RATE, is_dense=True, collision_rules=rules)
    for plan, own_parts in zip(party, parts, strict=True):
        motion = with_slides(motion, plan, own_parts, rows)
    return motion


def _gaps_in_scene(pending: PendingContact, motion: Motion) -> Gaps:
    """Return a contact's gaps with their parts numbered as in the party's motion."""
    parts = np.array(motion.dancers[pending.member])
    other_parts = np.array(motion.dancers[pending.other_member])
    gaps = pending.gaps
    return gaps._replace(first=parts[gaps.first], second=other_parts[gaps.second])


def _solve(
    party: list[Plan], rows: slice, motion: Motion, postures: list[Posture], contacts: Gaps
) -> None:
    """Mend the party's motion in place, and make the postures follow it."""
    # The solver knows only a level floor, so on other ground it lets parts pass through that.
    search = Search(rules=[Rule(FLOOR)] if party[0].dance.ground else [])
    demands = _demands(party, rows, motion, postures, contacts)
    finder = Finder(Things(motion, [posture.rest for posture in postures]), search)
    hits = finder.hits()
    shapes = motion.ellipsoids()
    _correct(Scene(finder, motion.frames, shapes, demands, Hits.none()), hits)

    for plan, posture, parts in zip(party, postures, motion.dancers, strict=True):
        posture.origins = shapes.centres[:, parts[posture.rest.root]]
        posture.turns = shapes.orientations[:, parts]
        # The solver keeps the hinges' limits and the floor only nearly, and this makes that exact.
        for limb in plan.dancer.arms + plan.dancer.legs:
            posture.unlock(limb)
        if not plan.dance.ground:
            lowest = posture.ellipsoids().lowest().min(axis=1)
            posture.origins[:, 1] -= lowest.clip(-_MAX_FLOOR_LIFT, 0)


def _correct(scene: Scene, hits: Hits) -> None:
    """Run the corrector on a scene that has these collisions, and then polish what it leaves."""
    finder = scene.finder
    Corrector(scene, hits.only(hits.depths > finder.search.depth)).mend()
    # A collision that lay only between two samples is still there, so it is looked for again too.
    scene.is_mended[scene.rows_at(hits.frames)] = True
    if not scene.is_mended.any():
        return
    partner_passes = _PARTNER_PASSES if len(finder.things.rests) > 1 else 0
    for _ in range(partner_passes):
        hits = finder.hits(time_from(scene.frames, scene.is_mended) < _POLISH_REACH)
        if not Corrector(scene, hits.only(hits.depths > finder.search.depth), True).untangle():
            break
    for _ in range(_POLISH_PASSES + partner_passes):
        hits = finder.hits(time_from(scene.frames, scene.is_mended) < _POLISH_REACH)
        deep_hits = hits.only(hits.depths > finder.search.depth)
        needs_another_pass = Corrector(scene, deep_hits, is_nimble=True).polish()
        if not needs_another_pass:
            break


def _demands(
    party: list[Plan], rows: slice, motion: Motion, postures: list[Posture], contacts: Gaps
) -> Demands:
    """Return what the solver must keep or make, besides staying clear and within the limits."""
    is_supporting = np.zeros(motion.centres.shape[:2], dtype=bool)
    is_written = np.zeros_like(is_supporting)
    unlimited_parts: list[int] = []
    for plan, posture, parts in zip(party, postures, motion.dancers, strict=True):
        is_supporting[:, parts] = _supporting_parts(plan, rows)
        is_written[:, parts] = _written_parts(plan, rows, posture)
        if not plan.dancer.has_usable_limits:
            unlimited_parts += parts

    if party[0].dance.ground:
        # On a slope or a stair, height says nothing, so a foot that supports is taken to be down.
        is_down = np.zeros_like(is_supporting)
        is_down[:, [foot.part for foot in party[0].dancer.feet]] = True
    else:
        is_down = motion.ellipsoids().lowest() < _ON_FLOOR_HEIGHT
    bears_weight = is_supporting & is_down
    return Demands(bears_weight, is_supporting, is_written, contacts, frozenset(unlimited_parts))


def _supporting_parts(plan: Plan, rows: slice) -> Flags:
    """Return (N, parts): whether each bears weight, or belongs to a limb that does."""
    dancer = plan.dancer
    tree = dancer.rest.tree
    limbs = dict(zip(_LIMBS, dancer.arms + dancer.legs, strict=True))
    is_supporting = np.zeros((len(plan.times[rows]), len(tree.order)), dtype=bool)
    for support, is_down in plan.supports(rows).items():
        limb = limbs.get(LIMB_OF.get(support, BODY))
        parts = tree.branch(limb.parts[0]) if limb else footings_of(dancer)[support].parts[:1]
        is_supporting[:, parts] |= is_down[:, None]
    return is_supporting


def _written_parts(plan: Plan, rows: slice, posture: Posture) -> Flags:
    """Return (N, parts): whether each part's joint is then arriving where the score puts it."""
    dancer = plan.dancer
    times = plan.times[rows]
    is_written = np.zeros((len(times), len(dancer.rest.figure.parts)), dtype=bool)
    # The whole of the starting position counts as written.
    is_written[times == 0] = True
    for goal in filter(is_written_direction, plan.all_goals.ending_in(times[0], times[-1])):
        limb = (dancer.arms + dancer.legs)[_LIMBS.index(goal.part.limb)]
        row = arrival_row(times, goal.span.end)
        if goal.front is not None:
            # A limb that is placed exactly is kept whole.
            parts = dancer.rest.tree.branch(limb.parts[1])
        elif goal.part.name == "arm" and _is_straight_and_strained(posture.only([row]), limb):
            # To pin its wrist would bend the elbow for an instant, to get round the limit.
            parts = [limb.parts[1]]
        else:
            _, end_joint = _LINE_JOINTS[_LINE_OF_PART[goal.part.name]]
            parts = [limb.parts[end_joint]]
        is_written[row, parts] = True
    return is_written


def _is_straight_and_strained(pose: Posture, arm: Limb) -> bool:
    """Tell whether, in one pose, an arm is about straight and is past its shoulder's limit."""
    upper, lower = pose.links(arm)
    is_straight = dot(unit(upper), unit(lower))[0] > np.cos(_STRAIGHT_FLEXION)
    return bool(is_straight and pose.strain(arm.parts[:1])[0] > _SHOULDER_STRAIN)
