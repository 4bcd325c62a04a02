"""Turns a motion into the fewest keys that play it on a rig."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

import bpy
import numpy as np

from ..body.kinematics import heads
from ..geometry.arrays import Flags, Floats, apply, batches, length, transposed
from ..geometry.rotations import continuous, to_quaternion
from ..motion.motion import Motion
from ..motion.thinning import thin
from . import space
from .keys import BEZIER, Curve, curves_of
from .rig import SIZE_KEY, Rig

# In units. Errors add up along a limb, so each bone may use only a share of what its parents left.
_ONE_TRACK = 0.5
_WHOLE_CHAIN = 0.75
_SHARE = 0.67
_MOST_TURN = np.radians(0.3)  # however small the part
_NOISE = 1e-3  # what single-precision bones leave in a track that is at rest

REST_VALUES = {"location": (0, 0, 0), "rotation_quaternion": (1, 0, 0, 0), "scale": (1, 1, 1)}


@dataclass
class _Tracks:
    """One property of many bones. Arrays are by bone, then by sample."""

    property: str
    bones: dict[int, Any]  # by part
    values: Floats
    leverage: Floats  # the units that a surface moves for each one of the value


def bone_path(bone_name: str, property: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(bone_name)}"].{property}'


def pose_curves(rig: Rig, motion: Motion, origin: Floats) -> list[Curve]:
    """`motion` is of the rig's own figure, and `origin` is where the rig's object stands in it."""
    tree = rig.rest.tree
    tracks = _tracks(rig, motion, origin)
    if motion.is_sparse:
        return [curve for each in tracks for curve in _unthinned(each, motion.frames)]
    spent = np.zeros((len(motion.parts) + 1, len(motion.frames)))  # the last row is the root bone's
    depths = [0] * len(motion.parts)
    levels: dict[int, list[int]] = {}
    for part in tree.order:
        depths[part] = depths[tree.parent[part]] + 1 if tree.parent[part] >= 0 else 0
        levels.setdefault(depths[part], []).append(part)
    curves: list[Curve] = []
    for level in levels.values():
        spent[level] = spent[[tree.parent[part] for part in level]]
        for each in tracks:
            curves += _thinned(each, [p for p in level if p in each.bones], motion.frames, spent)
    return curves


def _thinned(tracks: _Tracks, parts: list[int], frames: Floats, spent: Floats) -> list[Curve]:
    if not parts:
        return []
    values, leverage = tracks.values[parts], tracks.leverage[parts]
    turning = tracks.property == "rotation_quaternion"
    tolerance = np.minimum(_SHARE * (_WHOLE_CHAIN - spent[parts]), _ONE_TRACK) / leverage
    if turning:
        tolerance = np.minimum(tolerance, _MOST_TURN / 2)
    keep, errors = thin(frames, values, tolerance, on_sphere=turning)
    spent[parts] += errors * leverage
    return [
        c for p, kept in zip(parts, keep, strict=True) for c in _curves(tracks, p, frames, kept)
    ]


def _unthinned(tracks: _Tracks, frames: Floats) -> list[Curve]:
    every = np.ones(len(frames), dtype=bool)
    curves = (curve for part in tracks.bones for curve in _curves(tracks, part, frames, every))
    return [curve._replace(interpolation=BEZIER) for curve in curves]


def _curves(tracks: _Tracks, part: int, frames: Floats, kept: Flags) -> Iterator[Curve]:
    name, rest = tracks.bones[part].name, REST_VALUES[tracks.property]
    return curves_of(
        bone_path(name, tracks.property), frames, tracks.values[part], kept, rest, name
    )


def _tracks(rig: Rig, motion: Motion, origin: Floats) -> list[_Tracks]:
    bones = rig.bones(), rig.bones(SIZE_KEY)
    matrices = [_rest_matrices(each, len(motion.parts)) for each in bones]
    runs = [
        _run_of_tracks(rig, motion.resampled(itemgetter(run)), origin, bones, matrices)
        for run in batches(len(motion.frames), len(motion.parts))
    ]
    tracks = []
    for pieces in zip(*runs, strict=True):
        values = np.concatenate([piece.values for piece in pieces], axis=1)
        if pieces[0].property == "rotation_quaternion":
            values = continuous(values.swapaxes(0, 1)).swapaxes(0, 1)
        leverage = np.concatenate([piece.leverage for piece in pieces], axis=1)
        tracks.append(_without_noise(replace(pieces[0], values=values, leverage=leverage)))
    return tracks


def _run_of_tracks(
    rig: Rig,
    motion: Motion,
    origin: Floats,
    every_bone: tuple[dict[int, Any], dict[int, Any]],
    matrices: list[tuple[Floats, Floats]],
) -> list[_Tracks]:
    rest, scale, parent = rig.rest, rig.scale, rig.rest.tree.parent
    bones, leaves = every_bone
    points = heads(rest.tree, motion.offsets, motion.centres, motion.orientations)
    sizes = space.sizes(motion.semi_axes).swapaxes(0, 1)
    reach = _reaches(rig, points, motion)
    # Each part's rigid movement from rest, in the armature's space. The root bone's comes last.
    turns = space.rotations(motion.orientations @ transposed(rest.orientations)).swapaxes(0, 1)
    turns = np.concatenate([turns, np.broadcast_to(np.eye(3), (1, *turns.shape[1:]))])
    shifts = np.zeros(turns.shape[:-1])
    shifts[:-1] = space.points(points - origin, scale).swapaxes(0, 1)
    shifts[:-1] -= apply(turns[:-1], space.points(rest.heads(), scale)[:, None])

    axes, bone_heads = matrices[0]
    into_parent = transposed(axes) @ transposed(turns[parent])
    turned = to_quaternion(into_parent @ turns[:-1] @ axes)
    moved = apply(turns[:-1] - turns[parent], bone_heads) + shifts[:-1] - shifts[parent]
    per_metre = np.broadcast_to(1 / scale, reach.shape)
    tracks = [
        _Tracks("location", bones, apply(into_parent, moved), per_metre),
        _Tracks("rotation_quaternion", bones, turned, 2 * reach),
    ]
    if leaves:
        axes, leaf_heads = matrices[1]
        centres = space.points(motion.centres - origin, scale).swapaxes(0, 1)
        moved = apply(transposed(turns[:-1]), centres - shifts[:-1]) - leaf_heads
        first = np.maximum(space.sizes(rest.figure.semi_axes), 1e-9)[:, None]
        # A leaf's Y lies along the part's y, which is Blender's Z.
        growth = np.where(first > 1e-9, sizes / first, 1.0)[..., [0, 2, 1]]
        tracks += [
            _Tracks("location", leaves, apply(transposed(axes), moved), per_metre),
            _Tracks("scale", leaves, growth, np.broadcast_to(first.max(axis=2), reach.shape)),
        ]
    return tracks


def _without_noise(tracks: _Tracks) -> _Tracks:
    """Makes exact the components that stay at rest or stay still, and drops idle bones."""
    values, at_rest = tracks.values, np.array(REST_VALUES[tracks.property])
    noise = np.minimum(_NOISE / tracks.leverage.max(axis=1), 1e-4)[:, None] + 1e-6
    values = np.ascontiguousarray(values)
    by_component = np.ascontiguousarray(values.swapaxes(1, 2))  # several times quicker to search
    low, high = by_component.min(axis=2), by_component.max(axis=2)
    still = high - low < noise
    resting = still & (np.abs(low - at_rest) < noise)
    values = np.where(still[:, None], np.where(resting, at_rest, low)[:, None], values)
    bones = {part: bone for part, bone in tracks.bones.items() if not resting[part].all()}
    return _Tracks(tracks.property, bones, values, tracks.leverage)


def _rest_matrices(bones: dict[int, Any], count: int) -> tuple[Floats, Floats]:
    matrices = np.tile(np.eye(4), (count, 1, 1, 1))
    for part, bone in bones.items():
        matrices[part, 0] = bone.matrix_local
    return matrices[..., :3, :3], matrices[..., :3, 3]


def _reaches(rig: Rig, points: Floats, motion: Motion) -> Floats:
    """By part and sample, a bound on how far from its joint lies anything that it carries."""
    tree = rig.rest.tree
    reach = (length(motion.centres - points) + np.abs(motion.semi_axes).max(axis=-1)).T + 1e-9
    links = length(points - points[:, tree.parent]).T
    for part in reversed(tree.order[1:]):
        np.maximum(
            reach[tree.parent[part]], links[part] + reach[part], out=reach[tree.parent[part]]
        )
    result: Floats = reach
    return result
