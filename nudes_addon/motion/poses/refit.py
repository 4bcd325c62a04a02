"""Puts a motion on a figure of other proportions."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...body.humanoid import find_roles
from ...body.kinematics import centres_of
from ...body.rest import Rest, rest_of
from ...geometry.arrays import Floats, transposed
from ...geometry.ellipsoids import Ellipsoids
from ...problems import NudesError
from ..cues import Cue, renamed
from ..in_betweens import with_betweens
from ..motion import Motion
from .balance import LEVEL


def matching_parts(motion: Motion, group: list[int], target: Rest) -> dict[int, int]:
    """For parts of the target, the part of this group with the same role or else the same name."""
    by_name = {motion.parts[part]: part for part in group}
    matches = {p: by_name[name] for p, name in enumerate(target.figure.parts) if name in by_name}
    if len(matches) == len(target.figure.parts) or target.roles.missing:
        return matches
    roles = find_roles(motion.figure, group)
    return matches | {target.roles.parts[role]: part for role, part in roles.parts.items()}


def best_group(motion: Motion, target: Rest) -> list[int]:
    """The figure of the motion that is most like the target."""
    groups = motion.figure.groups
    named = [
        parts for parts in groups if tuple(motion.parts[p] for p in parts) == target.figure.parts
    ]
    group = max(named or groups, key=lambda parts: len(matching_parts(motion, parts, target)))
    matches = matching_parts(motion, group, target)
    has_all_roles = not target.roles.missing and matches.keys() >= {*target.roles.parts.values()}
    has_most_parts = 2 * len(matches) >= min(len(group), len(target.tree.order))
    if target.root not in matches or not (has_all_roles or has_most_parts):
        raise NudesError(
            "no figure in the script has the parts or the humanoid roles of "
            f"{target.figure.title!r}",
            motion.source,
        )
    return group


def fitted_cues(motion: Motion, targets: list[Rest]) -> tuple[Cue, ...]:
    """Those that these figures can follow among themselves, in their own parts' names."""
    if not motion.cues:
        return ()
    groups = {tuple(motion.parts[part] for part in group) for group in motion.figure.groups}
    names: dict[str, str] = {}
    for target in targets:
        parts = target.figure.parts
        if parts in groups:
            names |= zip(parts, parts, strict=True)
        else:
            matches = matching_parts(motion, best_group(motion, target), target)
            names |= {motion.parts[theirs]: parts[own] for own, theirs in matches.items()}
    return renamed(motion.cues, names)


def fitted(motion: Motion, target: Rest) -> Motion:
    """That figure's movement, as the target makes it."""
    movement = motion.only(best_group(motion, target))
    if movement.figure.is_like(target.figure):
        return replace(movement, figure=target.figure)
    matches = matching_parts(movement, list(range(len(movement.parts))), target)
    fit = refit(movement, target, matches)
    if movement.parts == target.figure.parts:
        fit = replace(fit, colours=movement.colours, opacities=movement.opacities)
    return with_betweens(fit, target.tree)


def with_refitted(motion: Motion, group: list[int], target: Rest) -> Motion:
    """With one of its figures as the target, which has the same parts at other sizes."""
    fit = refit(motion.only(group), target, {part: part for part in range(len(group))})
    figure, joints = motion.figure, motion.figure.only(group)[1]

    def put(whole: Floats, places: list[int], own: Floats, axis: int) -> Floats:
        result = whole.copy()
        result.swapaxes(0, axis)[places] = own.swapaxes(0, axis)
        return result

    sizes = put(figure.semi_axes, group, target.figure.semi_axes, 0)
    offsets = put(figure.offsets, joints, target.figure.offsets, 0)
    return replace(
        motion,
        figure=replace(figure, semi_axes=sizes, offsets=offsets),
        centres=put(motion.centres, group, fit.centres, 1),
        semi_axes=put(motion.semi_axes, group, fit.semi_axes, 1),
        offsets=put(motion.offsets, joints, fit.offsets, 1),
    )


def refit(motion: Motion, target: Rest, matches: dict[int, int]) -> Motion:
    """The target turns its parts as their matches do, with its travel scaled to its size.

    Its lowest point keeps to the floor where the source's does, and the part that it stands on
    moves no more than the source's, so planted feet stay planted.
    """
    figure, tree, count = target.figure, target.tree, len(motion.frames)
    orientations = np.empty((count, len(figure.parts), 3, 3))
    for part in tree.order:
        parent = tree.parent[part]
        if part in matches:
            orientations[:, part] = motion.orientations[:, matches[part]]
        elif parent < 0:
            orientations[:, part] = target.orientations[part]
        else:
            bent = transposed(target.orientations[parent]) @ target.orientations[part]
            orientations[:, part] = orientations[:, parent] @ bent
    centres = centres_of(tree, figure.offsets, orientations)
    shape = Ellipsoids(centres, orientations, figure.semi_axes)
    source_rest = rest_of(motion.figure, motion.orientations[:1])
    ratio = size_ratio(target, source_rest)
    centres += travel(motion.ellipsoids(), shape, matches, ratio)[:, None]
    # It sets out from the same place, as a figure in the scene does when its proportions change.
    centres += (motion.centres[0, matches[target.root]] - centres[0, target.root]) * LEVEL
    still = Motion.of_rest(target).held(motion.frames)
    fixed = ("semi_axes", "colours", "opacities", "joints", "offsets", "joined", "textures")
    moved = {"figure": figure, "centres": centres, "orientations": orientations}
    changes: dict[str, Any] = moved | {name: getattr(still, name) for name in fixed}
    return replace(motion, is_dense=False, **changes)


def travel(source: Ellipsoids, target: Ellipsoids, matches: dict[int, int], ratio: float) -> Floats:
    """By sample, the shift that carries the target as the source is carried."""
    own, theirs = np.array(list(matches.items())).T
    heights = source.lowest()
    support = (heights[1:, theirs] + heights[:-1, theirs]).argmin(axis=1)
    rows = np.arange(len(support))
    steps = ratio * np.diff(source.centres, axis=0)[rows, theirs[support]]
    steps -= np.diff(target.centres, axis=0)[rows, own[support]]
    start = (source.centres[0, theirs] - target.centres[0, own]).mean(axis=0)
    shifts: Floats = np.cumsum(np.vstack([start, steps]), axis=0)
    shifts[:, 1] = ratio * heights.min(axis=1) - target.lowest().min(axis=1)
    return shifts


def size_ratio(target: Rest, source: Rest) -> float:
    """By the height of the hips between humanoids, and otherwise by the whole height."""
    if target.roles.missing or source.roles.missing:
        return target.stature() / source.stature()
    hips = [rest.heads()[rest.roles.parts["lthigh"], 1] for rest in (target, source)]
    return float(hips[0] / max(hips[1], 1e-9))
