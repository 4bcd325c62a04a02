"""The sets of joints that are solved together: one limb, or whole bodies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...body.rest import Rest
from ...geometry.arrays import length
from ..solver.kinematics import Freedom

ARM, LEG, HEAD, TRUNK, OTHER = "arm", "leg", "head", "trunk", "other"
# The axes that each joint turns about, from the trunk outward. An elbow's second is its twist.
_AXES = {
    ARM: ((0, 1, 2), (0, 1), (0, 1, 2)),
    LEG: ((0, 1, 2), (0, 1), (0, 1, 2)),
    HEAD: ((0, 1, 2), (0, 1, 2)),
    OTHER: ((0, 1, 2),) * 3,
}
# A joint nearer the end moves less, but not so much less that it should do all the work.
_ONWARD_COST = 0.72
_SPINE_COST = 0.8  # of a radian, in statures
_SLIDE_COST = 2.0  # of a unit by which the whole body moves


@dataclass(frozen=True, eq=False)
class Chain:
    kind: str
    figure: int  # the number of its connected group
    parts: list[int]  # all that it moves; a trunk has only those that are in no other chain
    freedoms: list[Freedom]
    size: float  # about how far it reaches from its first joint
    solids: tuple[int, ...] = ()  # of a limb: its parts, without such details as a heel
    side: int = 1  # -1 for one on the left


def chains_of(rest: Rest, figure: int, numbers: list[int]) -> list[Chain]:
    """A figure's limbs, and last its trunk. `numbers` are those of its parts in the scene."""
    limbs = [_limb(rest, figure, numbers, kind, joints) for kind, joints in _limb_joints(rest)]
    outer = {part for limb in limbs for part in limb.parts}
    cost, root = _SPINE_COST * rest.stature(), numbers[rest.root]
    spine = [numbers[part] for part in rest.spine() or [rest.root]]
    freedoms = [Freedom(root, axis, _SLIDE_COST, is_slide=True) for axis in range(3)]
    freedoms += [Freedom(part, axis, cost) for part in spine for axis in range(3)]
    inner = [part for part in numbers if part not in outer]
    return [*limbs, Chain(TRUNK, figure, inner, freedoms, rest.stature() / 2)]


def joined(every: Sequence[Chain]) -> Chain:
    """Several, to be solved as one."""
    if len(every) == 1:
        return every[0]
    parts = [part for each in every for part in each.parts]
    freedoms = [freedom for each in every for freedom in each.freedoms]
    kind = every[0].kind if all(each.kind == every[0].kind for each in every) else OTHER
    return Chain(kind, every[0].figure, parts, freedoms, max(each.size for each in every))


def _limb_joints(rest: Rest) -> Iterator[tuple[str, list[int]]]:
    """A humanoid's arms, legs and head; of any other figure, each end that does not fork."""
    if not rest.roles.missing:
        named = [(ARM, each) for each in ARMS.values()] + [(LEG, each) for each in LEGS.values()]
        for kind, roles in [*named, (HEAD, ("neck", "head"))]:
            yield kind, [rest.roles.parts[role] for role in roles]
        return
    details = rest.details()
    onward = [[child for child in own if not details[child]] for own in rest.tree.children()]
    for end in (part for part in rest.tree.order[1:] if not (details[part] or onward[part])):
        line = rest.tree.lineage(end)[:-1]
        forks = [place for place, part in enumerate(line) if len(onward[part]) > 1]
        yield OTHER, line[: min([*forks, len(line)])][::-1][:3]


def _limb(rest: Rest, figure: int, numbers: list[int], kind: str, joints: list[int]) -> Chain:
    parts, shapes = rest.tree.branch(joints[0]), rest.ellipsoids()
    reaches = length(shapes.centres[parts] - rest.heads()[joints[0]])
    size = max(float((reaches + 0.3 * np.abs(shapes.semi_axes[parts]).max(axis=1)).max()), 1e-3)
    freedoms = [
        Freedom(numbers[joint], axis, size * _ONWARD_COST**place)
        for place, (joint, axes) in enumerate(zip(joints, _AXES[kind], strict=False))
        for axis in axes
    ]
    details = rest.details()
    solids = tuple(numbers[part] for part in parts if not details[part])
    side = -1 if rest.heads()[joints[0], 0] < 0 else 1
    return Chain(kind, figure, [numbers[part] for part in parts], freedoms, size, solids, side)
