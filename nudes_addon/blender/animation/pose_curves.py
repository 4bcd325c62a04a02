"""Turns a motion's tracks into the fewest keys that play them on a rig."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.arrays import Flags, Floats, length
from ...geometry.rotations import continuous, to_quaternion
from ...motion.key_reduction import thin
from ...motion.motion import is_constant
from ...motion.tracks import Track
from .. import space
from ..rig.rig import SIZE_KEY, Rig
from .fcurves import BEZIER, Curve, curves_of

# In units. Errors add up along a limb, so each bone may use only a share of what its parents left.
_ONE_TRACK = 0.5
_WHOLE_CHAIN = 0.75
_SHARE = 0.67
_MOST_TURN = np.radians(0.3)  # however small the part
_NOISE = 1e-3  # what single-precision bones leave in a track that is at rest

TURN = "rotation_quaternion"
REST_VALUES = {
    "location": (0, 0, 0),
    TURN: (1, 0, 0, 0),
    "scale": (1, 1, 1),
    "rotation_euler": (0, 0, 0),
}


class Channel(NamedTuple):
    """One property of one bone, by sample."""

    bone: str
    property: str
    values: Floats
    leverage: Floats  # the units that a surface moves for each one of the value

    def tolerance(self, units: Floats | float) -> Floats:
        tolerance = units / self.leverage
        return np.minimum(tolerance, _MOST_TURN / 2) if self.property == TURN else tolerance

    def curves(self, frames: Floats, kept: Flags) -> Iterator[Curve]:
        path, rest = bone_path(self.bone, self.property), REST_VALUES[self.property]
        return curves_of(path, frames, self.values, kept, rest, self.bone)


def bone_path(bone_name: str, property: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(bone_name)}"].{property}'


def bone_axes(bone: Any) -> Floats:
    """Its columns are the bone's axes at rest, in NUDES space."""
    return space.from_points(np.array(bone.matrix_local.to_3x3()).T).T


class BoneSpace:
    """Puts tracks in terms of a rig's bones. `origin` is where its object stands among them."""

    def __init__(self, rig: Rig, origin: Floats) -> None:
        self.rig, self.origin = rig, origin
        self.shape, self.heads = rig.rest.ellipsoids(), rig.rest.heads()
        self.bones, self.leaves = rig.bones(), rig.bones(SIZE_KEY)

    def channels(self, part: int, track: Track, reach: Floats) -> list[Channel]:
        """`reach` bounds how far from its joint lies anything that the part carries."""
        if part not in self.bones:
            return []
        shape, parent, scale = self.shape, self.rig.rest.tree.parent[part], self.rig.scale
        carrier = shape.orientations[parent] if parent >= 0 else np.eye(3)
        start = (self.heads[parent] if parent >= 0 else -self.origin) - self.heads[part]
        name, axes, own = (
            self.bones[part].name,
            bone_axes(self.bones[part]),
            shape.orientations[part],
        )
        # One product for all the samples, where a stack of small ones is slow.
        both = np.kron(axes.T @ carrier, axes.T @ own)
        turns = to_quaternion((track.turns.reshape(-1, 9) @ both.T).reshape(-1, 3, 3))
        ones = np.ones(len(track.frames))
        found = [
            Channel(
                name, "location", (track.arms @ carrier.T + start) @ axes * scale, ones / scale
            ),
            Channel(name, TURN, continuous(turns), 2 * reach * ones),
        ]
        if leaf := self.leaves.get(part):
            slide = (self.heads[part] - shape.centres[part] - track.grips @ own.T) @ bone_axes(leaf)
            first = np.maximum(np.abs(shape.semi_axes[part]), 1e-9)
            growth = np.where(first > 1e-9, np.abs(track.sizes) / first, 1.0)
            found.append(Channel(leaf.name, "location", slide * scale, ones / scale))
            found.append(Channel(leaf.name, "scale", growth, first.max() * ones))
        return [_without_noise(each) for each in found]


def reaches(rig: Rig, tracks: list[Track], by_sample: bool = True) -> list[Floats]:
    """By part, for `BoneSpace.channels`: by sample, or else the most for any."""
    tree = rig.rest.tree

    def size(vectors: Floats) -> Floats:
        lengths = length(vectors[:1] if is_constant(vectors) else vectors)
        return lengths if by_sample else lengths.max(keepdims=True)

    grips = [size(track.grips) for track in tracks]
    found = [grip + size(track.sizes) + 1e-9 for grip, track in zip(grips, tracks, strict=True)]
    for part in reversed(tree.order[1:]):
        parent = tree.parent[part]
        found[parent] = np.maximum(found[parent], size(tracks[part].arms) + found[part])
    return found


def pose_curves(rig: Rig, tracks: list[Track], origin: Floats, sparse: bool = False) -> list[Curve]:
    """The tracks have the same frames. If `sparse`, each of those gets a Bézier key."""
    tree, frames, bones = rig.rest.tree, tracks[0].frames, BoneSpace(rig, origin)
    reach = reaches(rig, tracks)
    spent = np.zeros((len(tracks) + 1, len(frames)))  # the last row is the root bone's
    levels: dict[int, list[int]] = {}
    depths = {-1: -1}
    for part in tree.order:
        depths[part] = depths[tree.parent[part]] + 1
        levels.setdefault(depths[part], []).append(part)
    curves: list[Curve] = []
    for level in levels.values():
        spent[level] = spent[[tree.parent[part] for part in level]]
        found = {part: bones.channels(part, tracks[part], reach[part]) for part in level}
        for kind in range(4):
            busy = {
                p: each[kind]
                for p, each in found.items()
                if kind < len(each) and _is_busy(each[kind])
            }
            curves += _unthinned(busy, frames) if sparse else _thinned(busy, frames, spent)
    return curves


def _is_busy(channel: Channel) -> bool:
    return bool((channel.values != REST_VALUES[channel.property]).any())


def _unthinned(channels: dict[int, Channel], frames: Floats) -> list[Curve]:
    every = np.ones(len(frames), dtype=bool)
    curves = (curve for channel in channels.values() for curve in channel.curves(frames, every))
    return [curve._replace(interpolation=BEZIER) for curve in curves]


def _thinned(channels: dict[int, Channel], frames: Floats, spent: Floats) -> list[Curve]:
    if not channels:
        return []
    parts, alike = list(channels), list(channels.values())
    units = np.minimum(_SHARE * (_WHOLE_CHAIN - spent[parts]), _ONE_TRACK)
    tolerance = np.array([each.tolerance(own) for each, own in zip(alike, units, strict=True)])
    values = np.array([each.values for each in alike])
    keep, errors = thin(frames, values, tolerance, on_sphere=alike[0].property == TURN)
    spent[parts] += errors * np.array([each.leverage for each in alike])
    return [c for each, kept in zip(alike, keep, strict=True) for c in each.curves(frames, kept)]


def _without_noise(channel: Channel) -> Channel:
    """Makes exact the components that stay at rest or stay still."""
    noise = min(_NOISE / channel.leverage.max(), 1e-4) + 1e-6
    by_component = np.ascontiguousarray(channel.values.T)  # several times quicker to search
    low, high, at_rest = (
        by_component.min(axis=1),
        by_component.max(axis=1),
        REST_VALUES[channel.property],
    )
    still = np.where(np.abs(low - at_rest) < noise, at_rest, low)
    return channel._replace(values=np.where(high - low < noise, still, channel.values))
