"""Turns a motion's tracks into the fewest keyframes that play them on a rig.

Keyframe reduction is judged by how far it lets the figure's surface stray, in NUDES units.
"""

from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Bone

from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats, length
from ...geometry.rotations import continuous, to_quaternion
from ...motion.key_reduction import thin
from ...motion.motion import is_constant
from ...motion.tracks import Track
from .. import space
from ..rig.rig import SIZE_KEY, Rig
from .fcurves import BEZIER, Curve, curves_of

# Errors add up along a limb, so a chain of bones has one error budget. Each channel may use only a
# share of what the channels before it have left.
_CHAIN_BUDGET = 0.75  # NUDES units
_BUDGET_SHARE = 0.67
_CHANNEL_LIMIT = 0.5  # NUDES units, for any one channel
_ANGLE_LIMIT = np.radians(0.3)  # for any rotation, however small the part

# Single-precision bones leave noise in a track that should be still.
_SURFACE_NOISE = 1e-3  # NUDES units
_MOST_NOISE = 1e-4  # in a channel's own values
_LEAST_NOISE = 1e-6  # in a channel's own values

_TINY_LENGTH = 1e-9  # NUDES units; it keeps a part of no size from dividing by zero
_MOST_CHANNELS = 4  # A part has a location and a rotation, and its size bone a location and scale.

TURN = "rotation_quaternion"
REST_VALUES = {
    "location": (0, 0, 0),
    TURN: (1, 0, 0, 0),
    "scale": (1, 1, 1),
    "rotation_euler": (0, 0, 0),
}


class Channel(NamedTuple):
    """One property of one pose bone, sampled over time."""

    bone: str
    property: str  # one of REST_VALUES
    values: Floats  # (samples, components)
    leverage: Floats  # the NUDES units that the surface moves when a value changes by 1

    def tolerance(self, units: Floats | float) -> Floats:
        """Return the error in the values that moves the surface by no more than `units`."""
        tolerance = units / self.leverage
        if self.property == TURN:
            # A quaternion changes by half the angle that it turns through.
            return np.minimum(tolerance, _ANGLE_LIMIT / 2)
        return tolerance

    def curves(self, frames: Floats, kept: Flags) -> Iterator[Curve]:
        """Yield the curves that key the `kept` samples, for the components that leave rest."""
        path = bone_path(self.bone, self.property)
        return curves_of(path, frames, self.values, kept, REST_VALUES[self.property], self.bone)


def pose_bone_path(bone_name: str) -> str:
    """Return the data path of a pose bone itself."""
    return f'pose.bones["{bpy.utils.escape_identifier(bone_name)}"]'


def bone_path(bone_name: str, property: str) -> str:
    """Return the data path of one of a pose bone's properties."""
    return f"{pose_bone_path(bone_name)}.{property}"


def bone_axes(bone: Bone) -> Floats:
    """Return the 3 by 3 matrix whose columns are the bone's axes at rest, in NUDES space."""
    return space.from_points(np.array(bone.matrix_local.to_3x3()).T).T


class BoneSpace:
    """Expresses tracks as the local transforms of a rig's pose bones.

    `origin` is where the rig's object stands in the tracks' space.
    """

    def __init__(self, rig: Rig, origin: Floats) -> None:
        self.rig = rig
        self.origin = origin
        self.ellipsoids = rig.rest.ellipsoids()
        self.heads = rig.rest.heads()
        self.bones = rig.bones()
        self.size_bones = rig.bones(SIZE_KEY)

    def parent_frame(self, part: int) -> tuple[Floats, Floats]:
        """Return the parent's orientation, and its joint as seen from the part's, both at rest.

        The parent of the root part is the tracks' own space.
        """
        parent = self.rig.rest.tree.parent[part]
        if parent < 0:
            return np.eye(3), -self.origin - self.heads[part]
        return self.ellipsoids.orientations[parent], self.heads[parent] - self.heads[part]

    def channels(self, part: int, track: Track, reach: Floats) -> list[Channel]:
        """Return the channels of the part's bone, and then those of its size bone if it has one.

        `reach` bounds the distance from the part's joint to anything that the part carries.
        """
        if part not in self.bones:
            return []
        channels = self._bone_channels(part, track, reach)
        if part in self.size_bones:
            channels += self._size_channels(part, track)
        return [_without_noise(channel) for channel in channels]

    def _bone_channels(self, part: int, track: Track, reach: Floats) -> list[Channel]:
        bone = self.bones[part]
        scale = self.rig.scale
        axes = bone_axes(bone)
        parent_axes, to_parent = self.parent_frame(part)
        part_axes = self.ellipsoids.orientations[part]
        # The bone's rotation is A @ turn @ B.T. On flattened matrices that is one product with
        # kron(A, B) for all the samples, where a stack of small products is slow.
        change_of_basis = np.kron(axes.T @ parent_axes, axes.T @ part_axes)
        rotations = (track.turns.reshape(-1, 9) @ change_of_basis.T).reshape(-1, 3, 3)
        quaternions = continuous(to_quaternion(rotations))
        locations = (track.arms @ parent_axes.T + to_parent) @ axes * scale
        ones = np.ones(len(track.frames))
        return [
            Channel(bone.name, "location", locations, ones / scale),
            Channel(bone.name, TURN, quaternions, 2 * reach * ones),
        ]

    def _size_channels(self, part: int, track: Track) -> list[Channel]:
        bone = self.size_bones[part]
        scale = self.rig.scale
        rest_to_joint = self.heads[part] - self.ellipsoids.centres[part]
        to_joint = track.grips @ self.ellipsoids.orientations[part].T
        locations = (rest_to_joint - to_joint) @ bone_axes(bone) * scale
        rest_sizes = np.maximum(np.abs(self.ellipsoids.semi_axes[part]), _TINY_LENGTH)
        growth = np.where(rest_sizes > _TINY_LENGTH, np.abs(track.sizes) / rest_sizes, 1.0)
        ones = np.ones(len(track.frames))
        return [
            Channel(bone.name, "location", locations, ones / scale),
            Channel(bone.name, "scale", growth, rest_sizes.max() * ones),
        ]


def _without_noise(channel: Channel) -> Channel:
    """Make exactly constant each component that hardly moves, at its rest value if it is near."""
    noise = min(_SURFACE_NOISE / channel.leverage.max(), _MOST_NOISE) + _LEAST_NOISE
    by_component = np.ascontiguousarray(channel.values.T)  # This is several times quicker to scan.
    lowest = by_component.min(axis=1)
    highest = by_component.max(axis=1)
    rest = REST_VALUES[channel.property]
    constant = np.where(np.abs(lowest - rest) < noise, rest, lowest)
    is_still = highest - lowest < noise
    return channel._replace(values=np.where(is_still, constant, channel.values))


def reaches(rig: Rig, tracks: list[Track], by_sample: bool = True) -> list[Floats]:
    """Return, by part, a bound on the distance from its joint to anything that it carries.

    Each has a value for every sample. It has only one if it is constant, or if not `by_sample`.
    """

    def lengths_of(vectors: Floats) -> Floats:
        lengths = length(vectors[:1] if is_constant(vectors) else vectors)
        return lengths if by_sample else lengths.max(keepdims=True)

    tree = rig.rest.tree
    bounds = [lengths_of(track.grips) + lengths_of(track.sizes) + _TINY_LENGTH for track in tracks]
    for part in reversed(tree.order[1:]):
        parent = tree.parent[part]
        through_child = lengths_of(tracks[part].arms) + bounds[part]
        bounds[parent] = np.maximum(bounds[parent], through_child)
    return bounds


def pose_curves(rig: Rig, tracks: list[Track], origin: Floats, sparse: bool = False) -> list[Curve]:
    """Return the curves that play one track for each part. All must have the same frames.

    If `sparse`, the samples are key poses, and each gets a Bézier key. Otherwise the keys are
    linear, and are reduced from the root outward.
    """
    tree = rig.rest.tree
    frames = tracks[0].frames
    bone_space = BoneSpace(rig, origin)
    reach = reaches(rig, tracks)
    # The error that each part's chain has used. The extra row, -1, is that of the root's parent.
    spent = np.zeros((len(tracks) + 1, len(frames)))
    curves: list[Curve] = []
    for parts in _parts_by_depth(tree):
        spent[parts] = spent[[tree.parent[part] for part in parts]]
        channels = {part: bone_space.channels(part, tracks[part], reach[part]) for part in parts}
        for position in range(_MOST_CHANNELS):
            batch = {
                part: own[position]
                for part, own in channels.items()
                if position < len(own) and _leaves_rest(own[position])
            }
            curves += _bezier_curves(batch, frames) if sparse else _reduced(batch, frames, spent)
    return curves


def _parts_by_depth(tree: Tree) -> list[list[int]]:
    """Group the parts by their depth in the tree, from the root outward."""
    depths = {-1: -1}
    levels: dict[int, list[int]] = {}
    for part in tree.order:
        depths[part] = depths[tree.parent[part]] + 1
        levels.setdefault(depths[part], []).append(part)
    return list(levels.values())


def _leaves_rest(channel: Channel) -> bool:
    return bool((channel.values != REST_VALUES[channel.property]).any())


def _bezier_curves(batch: dict[int, Channel], frames: Floats) -> list[Curve]:
    keep_all = np.ones(len(frames), dtype=bool)
    curves = (curve for channel in batch.values() for curve in channel.curves(frames, keep_all))
    return [curve._replace(interpolation=BEZIER) for curve in curves]


def _reduced(batch: dict[int, Channel], frames: Floats, spent: Floats) -> list[Curve]:
    """Reduce the same channel of several parts at once, and add their errors to `spent`."""
    if not batch:
        return []
    parts = list(batch)
    channels = list(batch.values())
    allowances = np.minimum(_BUDGET_SHARE * (_CHAIN_BUDGET - spent[parts]), _CHANNEL_LIMIT)
    tolerances = np.array(
        [channel.tolerance(units) for channel, units in zip(channels, allowances, strict=True)]
    )
    values = np.array([channel.values for channel in channels])
    keep, errors = thin(frames, values, tolerances, on_sphere=channels[0].property == TURN)
    spent[parts] += errors * np.array([channel.leverage for channel in channels])
    curves: list[Curve] = []
    for channel, kept in zip(channels, keep, strict=True):
        curves += channel.curves(frames, kept)
    return curves
