"""Divides a figure into kinematic chains, the sets of joints that are solved together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...body.rest import Rest
from ...geometry.arrays import length
from ..solver.kinematics import DegreeOfFreedom

ARM = "arm"
LEG = "leg"
HEAD = "head"
TRUNK = "trunk"
OTHER = "other"  # This is a limb of a figure that is no humanoid, or a mixture of kinds.

_BALL = (0, 1, 2)  # A ball joint turns about x, y and z.
_HINGE = (0, 1)  # An elbow or a knee flexes about x, and twists about y.
# The axes of each kind of limb's joints, from the trunk outward.
_JOINT_AXES = {
    ARM: (_BALL, _HINGE, _BALL),
    LEG: (_BALL, _HINGE, _BALL),
    HEAD: (_BALL, _BALL),
    OTHER: (_BALL, _BALL, _BALL),
}
# Each joint of a limb costs this fraction of the one before. A distal joint moves less of the limb,
# but should not be so much cheaper that it does all the work.
_DISTAL_COST_RATIO = 0.72
_SPINE_COST = 0.8  # The cost of a radian at a joint of the spine, in statures.
_TRANSLATION_COST = 2.0  # The cost of a unit by which the whole body moves.
_TIP_FRACTION = 0.3  # A limb's size passes a part's centre by this much of its longest semi-axis.
_MIN_SIZE = 1e-3  # Units. Lengths are divided by a limb's size, so it must not be zero.


@dataclass(frozen=True, eq=False)
class Chain:
    """A limb, a trunk, or several of those that are `joined`. Parts are numbered as in the scene.

    Attributes:
        kind: One of ARM, LEG, HEAD, TRUNK and OTHER.
        figure: The index of its figure among the scene's connected groups.
        parts: All the parts that a limb moves. A trunk has only those that are in no limb.
        dofs: Its degrees of freedom, from the trunk outward.
        size: About how far it reaches from its first joint, in units.
        main_parts: A limb's parts, without such details as a heel.
        side: -1 for a limb on the left, and otherwise 1.
    """

    kind: str
    figure: int
    parts: list[int]
    dofs: list[DegreeOfFreedom]
    size: float
    main_parts: tuple[int, ...] = ()
    side: int = 1


def chains_of(rest: Rest, figure: int, scene_parts: list[int]) -> list[Chain]:
    """Returns a figure's limbs, and last its trunk.

    `scene_parts` has the number in the scene of each of the figure's own parts.
    """
    limbs = [_limb(rest, figure, scene_parts, kind, joints) for kind, joints in _limb_joints(rest)]
    limb_parts = {part for limb in limbs for part in limb.parts}
    trunk_parts = [part for part in scene_parts if part not in limb_parts]
    trunk = Chain(TRUNK, figure, trunk_parts, _trunk_dofs(rest, scene_parts), rest.stature() / 2)
    return [*limbs, trunk]


def joined(chains: Sequence[Chain]) -> Chain:
    """Returns one chain with the parts and the degrees of freedom of all these, in their order."""
    first = chains[0]
    if len(chains) == 1:
        return first
    is_one_kind = all(chain.kind == first.kind for chain in chains)
    return Chain(
        kind=first.kind if is_one_kind else OTHER,
        figure=first.figure,
        parts=[part for chain in chains for part in chain.parts],
        dofs=[dof for chain in chains for dof in chain.dofs],
        size=max(chain.size for chain in chains),
    )


def _trunk_dofs(rest: Rest, scene_parts: list[int]) -> list[DegreeOfFreedom]:
    """Returns the root's translations, and the rotations of each part of the spine."""
    root = scene_parts[rest.root]
    dofs = [
        DegreeOfFreedom(root, axis, _TRANSLATION_COST, is_translation=True) for axis in range(3)
    ]
    cost = _SPINE_COST * rest.stature()
    for part in rest.spine() or [rest.root]:
        dofs += [DegreeOfFreedom(scene_parts[part], axis, cost) for axis in _BALL]
    return dofs


def _limb_joints(rest: Rest) -> Iterator[tuple[str, list[int]]]:
    """Yields each limb's kind, and the child part of each of its joints from the trunk outward."""
    if rest.roles.missing:
        for branch in _unforked_ends(rest):
            yield OTHER, branch[: len(_JOINT_AXES[OTHER])]
        return
    for kind, limbs in ((ARM, ARMS.values()), (LEG, LEGS.values())):
        for roles in limbs:
            yield kind, [rest.roles.parts[role] for role in roles]
    yield HEAD, [rest.roles.parts["neck"], rest.roles.parts["head"]]


def _unforked_ends(rest: Rest) -> Iterator[list[int]]:
    """Yields the parts from the last fork, or the root, out to each leaf. Details do not count."""
    is_detail = rest.details()
    children = [[part for part in parts if not is_detail[part]] for parts in rest.tree.children()]
    for leaf in rest.tree.order[1:]:
        if is_detail[leaf] or children[leaf]:
            continue
        inward = rest.tree.lineage(leaf)[:-1]
        forks = [index for index, part in enumerate(inward) if len(children[part]) > 1]
        yield inward[: min(forks, default=len(inward))][::-1]


def _limb(rest: Rest, figure: int, scene_parts: list[int], kind: str, joints: list[int]) -> Chain:
    parts = rest.tree.branch(joints[0])
    base = rest.heads()[joints[0]]
    shapes = rest.ellipsoids()
    longest_semi_axes = np.abs(shapes.semi_axes[parts]).max(axis=1)
    reaches = length(shapes.centres[parts] - base) + _TIP_FRACTION * longest_semi_axes
    size = max(float(reaches.max()), _MIN_SIZE)

    dofs = []
    for depth, (joint, axes) in enumerate(zip(joints, _JOINT_AXES[kind], strict=False)):
        cost = size * _DISTAL_COST_RATIO**depth
        dofs += [DegreeOfFreedom(scene_parts[joint], axis, cost) for axis in axes]

    is_detail = rest.details()
    return Chain(
        kind=kind,
        figure=figure,
        parts=[scene_parts[part] for part in parts],
        dofs=dofs,
        size=size,
        main_parts=tuple(scene_parts[part] for part in parts if not is_detail[part]),
        side=-1 if base[0] < 0 else 1,
    )
