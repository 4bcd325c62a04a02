"""Expresses a motion's tracks as the channels of a rig's pose bones."""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import bpy
import numpy as np
from bpy.types import Armature, Bone, PoseBone
from mathutils import Quaternion

from ...geometry.arrays import Flags, Floats, length
from ...geometry.rotations import about, continuous, to_quaternion
from ...motion.tracks import Track
from .. import space
from ..rig.rig import SIZE_KEY, TWIST_KEY, Rig, figure_frame
from .fcurves import Curve, curves_of

_ANGLE_LIMIT = np.radians(0.3)  # for any rotation, however small the part

# Single-precision bones leave noise in a track that should be still.
_SURFACE_NOISE = 1e-3  # NUDES units
_MOST_NOISE = 1e-4  # in a channel's own values
_LEAST_NOISE = 1e-6  # in a channel's own values

TINY_LENGTH = 1e-9  # NUDES units; it keeps a part of no size from dividing by zero

_MOST_TWIST_BONES = 2  # On one limb's bone.

TURN = "rotation_quaternion"
REST_VALUES = {
    "location": (0, 0, 0),
    TURN: (1, 0, 0, 0),
    "scale": (1, 1, 1),
    "rotation_euler": (0, 0, 0),
}
REST_TRANSFORM = REST_VALUES | {"rotation_axis_angle": (0, 0, 1, 0)}  # for a bone in any mode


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


def in_rotation_mode(bone: PoseBone, turns: Floats) -> tuple[str, Floats]:
    """Return the property that turns the bone, and its values. The user's keys rely on its mode."""
    quaternions = continuous(to_quaternion(turns))
    if bone.rotation_mode == "QUATERNION":
        return TURN, quaternions
    each_turn = map(Quaternion, quaternions.tolist())
    if bone.rotation_mode == "AXIS_ANGLE":
        return "rotation_axis_angle", np.array([(turn.angle, *turn.axis[:]) for turn in each_turn])
    order = cast("Any", bone.rotation_mode)
    return "rotation_euler", np.array([turn.to_euler(order) for turn in each_turn])


def bone_axes(bone: Bone) -> Floats:
    """Return the 3 by 3 matrix whose columns are the bone's axes at rest, in NUDES space."""
    return _in_nudes(bone, np.array(bone.matrix_local.to_3x3()))


def location_axes(bone: Bone) -> Floats:
    """Return the axes of the bone's location likewise. Some bones have it on their parent's."""
    if bone.use_local_location:
        return bone_axes(bone)
    return bone_axes(bone.parent) if bone.parent else _in_nudes(bone, np.eye(3))


def _in_nudes(bone: Bone, axes: Floats) -> Floats:
    in_figure = figure_frame(cast("Armature", bone.id_data))[:3, :3].T @ axes
    return space.from_points(in_figure.T).T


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
        self.twist_bones = [bone for bone in rig.armature.bones if bone.get(TWIST_KEY)]

    def parent_frame(self, part: int) -> tuple[Floats, Floats]:
        """Return the parent's orientation, and its joint as seen from the part's, both at rest.

        The parent of the root part is the tracks' own space.
        """
        parent = self.rig.rest.tree.parent[part]
        if parent < 0:
            turn, shift = self.rig.standing_up()
            return turn, shift - turn @ self.origin - self.heads[part]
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
        channels += self._twist_channels(part, track)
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
        locations = (track.arms @ parent_axes.T + to_parent) @ location_axes(bone) * scale
        ones = np.ones(len(track.frames))
        return [
            Channel(bone.name, "location", locations, ones / scale),
            Channel(bone.name, TURN, quaternions, 2 * reach * ones),
        ]

    def _twist_channels(self, part: int, track: Track) -> list[Channel]:
        """A twist bone turns back against its limb, the more so near the limb's root."""
        rest = self.rig.rest
        bones = [bone for bone in self.twist_bones if bone[TWIST_KEY] == rest.figure.parts[part]]
        if not bones:
            return []
        parent_axes, _ = self.parent_frame(part)
        axes = rest.orientations[part]
        from_rest = continuous(to_quaternion(axes.T @ parent_axes @ track.turns))
        twists = 2 * np.arctan2(from_rest[:, 2], from_rest[:, 0])
        link = length(self.heads[rest.tree.children()[part][0]] - self.heads[part])
        leverage = np.full(len(twists), 2 * rest.figure.semi_axes[part, 0])
        channels = []
        for bone in bones[:_MOST_TWIST_BONES]:
            along = (bone.head_local - self.bones[part].head_local).length / self.rig.scale / link
            turns = about(
                axes[:, 1] @ bone_axes(bone), min(float(along) - 1, 0.0) * np.unwrap(twists)
            )
            channels.append(Channel(bone.name, TURN, continuous(to_quaternion(turns)), leverage))
        return channels

    def _size_channels(self, part: int, track: Track) -> list[Channel]:
        bone = self.size_bones[part]
        scale = self.rig.scale
        rest_to_joint = self.heads[part] - self.ellipsoids.centres[part]
        to_joint = track.grips @ self.ellipsoids.orientations[part].T
        locations = (rest_to_joint - to_joint) @ bone_axes(bone) * scale
        rest_sizes = np.maximum(np.abs(self.ellipsoids.semi_axes[part]), TINY_LENGTH)
        growth = np.where(rest_sizes > TINY_LENGTH, np.abs(track.sizes) / rest_sizes, 1.0)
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
