"""Dances a window of a party's plans: the guide, and then the solver where that breaks a task."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeGuard

import numpy as np

from ..analysis.collisions.detection import Finder
from ..analysis.collisions.events import Hits
from ..analysis.collisions.rules import FLOOR, Rule, Search, Things
from ..choreography.goals import Direction, Goal
from ..choreography.parts import ARM_PARTS, LEG_PARTS, Part
from ..geometry.arrays import Flags, Floats, apply, cross, dot, length, unit
from ..geometry.rotations import Y, about
from ..motion.company import together
from ..motion.filters import time_from
from ..motion.motion import Motion
from ..motion.poses.dancer import Dancer
from ..motion.poses.posture import Posture
from .allowances import allowances
from .correction.corrector import REACH, Corrector
from .correction.demands import Demands, Gaps
from .correction.leg_twist import share_twists
from .correction.problem import Scene
from .locomotion.supports import FEET, HANDS, HIPS, KNEES
from .plan.arm_wrap import wrap_arms
from .plan.curves.timing import row_at
from .plan.guide import Anchor, Touch, guide
from .plan.plan import Plan

_RATE = 100.0  # frames a second, for the collision finder; any would do
_ASKEW = 20.0  # degrees
_POLISHINGS = 2
_LOOKING = 0.15 * _RATE  # frames about a mending, in which collisions are looked for again
_FAR = 60.0  # units by which a limb may have been taken another way round
_DOWN = 3.0  # units from the floor
LIMBS = [Part(name, side) for name in ("arm", "leg") for side in (-1, 1)]
# The lines that a Direction can be about, each from one of a limb's three joints to another.
LINES = {
    names[place]: line
    for names in (ARM_PARTS, LEG_PARTS)
    for place, line in enumerate([(0, 2), (0, 1), (1, 2)])
}
_ENDS = [(0, 2), (0, 1), (1, 2)]


@dataclass(eq=False)
class Piece:
    """One dancer's movement, and by sample what the solver had to leave."""

    posture: Posture
    misses: Floats  # by limb and line: the radians by which it is off its guide
    gaps: Floats  # by limb, and last for any other part: the units by which its touch is open
    mended: Floats  # 1 within reach of anything that the solver has moved far

    @property
    def arrays(self) -> tuple[Floats, ...]:
        return self.posture.origins, self.posture.turns, self.misses, self.gaps, self.mended

    def miss(self, part: Part, row: int) -> float:
        return float(self.misses[row, LIMBS.index(part.limb), _ENDS.index(LINES[part.name])])

    def gaps_of(self, part: Part) -> Floats:
        return self.gaps[:, LIMBS.index(part.limb) if part.limb in LIMBS else -1]


def is_written_line(goal: Goal) -> TypeGuard[Direction]:
    """Whether a score says where a limb, or one of its links, is to point."""
    if not isinstance(goal, Direction) or goal.is_implied:
        return False
    return goal.vector is not None and goal.part.name in LINES


def miss_on_floor(plan: Plan, piece: Piece, part: Part, row: int) -> float:
    """The radians by which bearing weight, or a tumble, takes an arm off where it is written."""
    if plan.free_arms[part.number][row] == 1:
        return 0.0
    times, arm = plan.times[[row]], plan.dancer.arms[part.number]
    start, end = (arm.parts[place] for place in LINES[part.name])
    written, danced = plan.upper_body(times, plan.trunk.at(times)).joints, piece.posture.only([row])
    line = about(Y, plan.spins[row]) @ (written[end] - written[start])[0]
    joints = danced.joints()[0]
    return float(np.arccos(dot(unit(line), unit(joints[end] - joints[start])).clip(-1, 1)))


def dance_window(party: list[Plan], rows: slice, anchors: list[Anchor | None]) -> list[Piece]:
    postures, touches = guide(party, rows, anchors)
    befores = [_lines(plan, posture) for plan, posture in zip(party, postures, strict=True)]
    for plan, posture in zip(party, postures, strict=True):
        if not plan.dance.is_literal:
            _prepare(plan, rows, posture)
    frames = party[0].times[rows] * _RATE + 1.0
    own = [list(range(len(each.rest.figure.parts))) for each in postures]
    motion = together([each.motion(frames) for each in postures], own, [""] * len(party))
    parts = list(motion.dancers)
    motion = replace(
        motion, rate=_RATE, is_dense=True, collision_rules=tuple(allowances(party, parts))
    )
    for plan, own_parts in zip(party, parts, strict=True):
        motion = shrugged(motion, plan, own_parts, rows)
    gaps = [_in_scene(touch, parts) for touch in touches]
    guided = motion.centres.copy()
    if not all(plan.dance.is_literal for plan in party):
        # The solver knows only a level floor.
        search = Search(rules=[Rule(FLOOR)] if party[0].dance.ground else [])
        mend(motion, postures, _demands(party, rows, motion, Gaps.together(gaps)), search)
        # The solver keeps the limits and the floor only nearly, and this makes that exact.
        for plan, posture in zip(party, postures, strict=True):
            for limb in plan.dancer.arms + plan.dancer.legs:
                posture.unlock(limb)
            if not plan.dance.ground:
                posture.origins[:, 1] -= posture.ellipsoids().lowest().min(axis=1).clip(-1, 0)

    is_changed = length(motion.centres - guided).max(axis=1) > _FAR
    pieces, mended = [], 1.0 * (time_from(party[0].times[rows], is_changed) < REACH)
    for plan, posture, before in zip(party, postures, befores, strict=True):
        after = _lines(plan, posture)
        misses = np.arctan2(length(cross(before, after)), dot(before, after))
        pieces.append(Piece(posture, misses, np.zeros((len(frames), len(LIMBS) + 1)), mended))
    for touch, own_gaps in zip(touches, gaps, strict=True):
        left = own_gaps.misses(motion.ellipsoids())
        pieces[touch.dancer].gaps_of(touch.contact.part)[own_gaps.samples] = left
    return pieces


def shrugged(motion: Motion, plan: Plan, parts: list[int], rows: slice) -> Motion:
    """A figure has no collar bones, so an arm's joint slides on the shoulders."""
    if not plan.trunk.may_shrug:
        return motion
    tree, offsets = plan.dancer.rest.tree, motion.offsets.copy()
    for arm, is_free in zip(plan.dancer.arms, plan.free_arms, strict=True):
        shrug = plan.trunk.shrug(arm.side, plan.times[rows]) * is_free[rows, None]
        upper, carrier = parts[arm.parts[0]], parts[tree.parent[arm.parts[0]]]
        joint = next(n for n, each in enumerate(motion.joints) if {*each.parts} == {upper, carrier})
        offsets[:, joint, motion.joints[joint].parts.index(carrier)] += shrug
        carried = [parts[part] for part in tree.branch(arm.parts[0])]
        motion.centres[:, carried] += apply(motion.orientations[:, carrier], shrug)[:, None]
    return replace(motion, offsets=offsets)


def _prepare(plan: Plan, rows: slice, posture: Posture) -> None:
    """Mends what needs no descent, and chooses the ways that descent cannot."""
    for leg in plan.dancer.legs if _has_true_limits(plan.dancer) else ():
        share_twists(posture, leg)
    loose = (arm.looseness.at(plan.times[rows]) for arm in plan.arms)
    freedoms = [each * free[rows] for each, free in zip(loose, plan.free_arms, strict=True)]
    wrap_arms(posture, plan.dancer, freedoms)


def mend(motion: Motion, postures: list[Posture], demands: Demands, search: Search) -> None:
    """Mends the motion of these dancers, and their postures with it."""
    finder = Finder(Things(motion, [each.rest for each in postures]), search)
    hits, shapes = finder.hits(), motion.ellipsoids()
    scene = Scene(finder, motion.frames, shapes, demands, Hits.none())
    Corrector(scene, hits.only(hits.depths > finder.search.depth)).mend()
    # What was only between two samples is still to be mended.
    scene.is_mended[scene.rows_at(hits.frames)] = True
    for _ in range(_POLISHINGS * scene.is_mended.any()):
        hits = finder.hits(time_from(motion.frames, scene.is_mended) < _LOOKING)
        if not Corrector(
            scene, hits.only(hits.depths > finder.search.depth), is_nimble=True
        ).polish():
            break
    for posture, own in zip(postures, motion.dancers, strict=True):
        posture.origins, posture.turns = (
            shapes.centres[:, own[posture.rest.root]],
            shapes.orientations[:, own],
        )


def _in_scene(touch: Touch, parts: list[list[int]]) -> Gaps:
    first, second = (np.array(parts[each]) for each in (touch.dancer, touch.whose))
    return touch.gaps._replace(first=first[touch.gaps.first], second=second[touch.gaps.second])


def _lines(plan: Plan, posture: Posture) -> Floats:
    """By sample, limb and line, its vector."""
    joints = posture.joints()[:, [limb.parts for limb in plan.dancer.arms + plan.dancer.legs]]
    starts, ends = np.transpose(_ENDS)
    lines: Floats = joints[:, :, ends] - joints[:, :, starts]
    return lines


def _demands(party: list[Plan], rows: slice, motion: Motion, touches: Gaps) -> Demands:
    is_still, is_written = np.zeros((2, *motion.centres.shape[:2]), dtype=bool)
    for plan, own in zip(party, motion.dancers, strict=True):
        is_still[:, own], is_written[:, own] = _still(plan, rows), _written(plan, rows)
    heights = motion.ellipsoids().lowest()
    if party[0].dance.ground:  # On a slope or a stair, it is enough that a foot stands.
        heights = np.full(heights.shape, np.inf)
        heights[:, [foot.part for foot in party[0].dancer.feet]] = 0
    bears = is_still & (heights < _DOWN)
    pairs = zip(party, motion.dancers, strict=True)
    unlimited = (part for plan, own in pairs if not _has_true_limits(plan.dancer) for part in own)
    return Demands(bears, is_still, is_written, touches, frozenset(unlimited))


@lru_cache(maxsize=8)
def _has_true_limits(dancer: Dancer) -> bool:
    """Some old figures measure theirs in another way, by which they could not even stand."""
    standing = Posture.of_poses(dancer.rest, dancer.standing, np.zeros((1, 3)))
    return bool(standing.strain(dancer.rest.tree.order[1:])[0] < _ASKEW)


def _still(plan: Plan, rows: slice) -> Flags:
    """By sample and part, whether it is of a limb that bears weight, or is the seat."""
    dancer, tree = plan.dancer, plan.dancer.rest.tree
    legs, arms = (
        [tree.branch(limb.parts[0]) for limb in own] for own in (dancer.legs, dancer.arms)
    )
    parts = dict(
        zip((*FEET, *KNEES, *HANDS, HIPS), (*legs, *legs, *arms, dancer.trunk[:1]), strict=True)
    )
    is_still = np.zeros((len(plan.times[rows]), len(tree.order)), dtype=bool)
    for support, stay in plan.stays.items():
        is_still[:, parts[support]] |= stay.only(rows).down[:, None]
    return is_still


def _written(plan: Plan, rows: slice) -> Flags:
    """By sample and part, whether a limb then arrives with that part's joint where it is told."""
    dancer, times = plan.dancer, plan.times[rows]
    is_written = np.zeros((len(times), len(dancer.rest.figure.parts)), dtype=bool)
    is_written[times == 0] = True  # The starting position is kept too.
    for goal in plan.agenda.ending_in(times[0], times[-1]):
        if is_written_line(goal):
            limb = (dancer.arms + dancer.legs)[LIMBS.index(goal.part.limb)]
            # A limb that is placed exactly is kept whole.
            tree, end = dancer.rest.tree, limb.parts[LINES[goal.part.name][1]]
            parts = [end] if goal.front is None else tree.branch(limb.parts[1])
            is_written[row_at(times, goal.span.end - 0.002), parts] = True
    return is_written
