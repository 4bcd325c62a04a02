"""Samples some figures as the scene plays them, and makes one Motion of them all."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from bpy.types import Material

from ...analysis.collisions.rules import Sensor, Things
from ...body.figure import Figure
from ...body.rest import Rest
from ...geometry.arrays import Floats, length, transposed
from ...motion.motion import CollisionRule, Motion, Touch
from .. import space, stored
from ..animation.playback import pose_matrices
from ..rig.rig import PART_KEY, Rig
from ..scenes import at_frame, frame_rate, go_to
from ..sources.source import holders
from ..typed import has_property, pose_bones

SENSOR_KEY = "nudes_sensor"  # It marks an object on a bone as a point at which its part is tested.
_LEAST_SCALE = 1e-12  # It keeps the axes of a part that is scaled to nothing finite.


@dataclass(frozen=True, eq=False)
class Stage:
    """Some figures in some frames. Their parts are numbered together, one figure after another.

    The stage's space is the world's, but on NUDES axes and in the first figure's units.
    """

    rigs: list[Rig]
    frames: Floats

    @property
    def scale(self) -> float:
        """The metres in a unit of the stage."""
        return self.rigs[0].scale

    @cached_property
    def owners(self) -> list[tuple[Rig, int]]:
        """For each part of the stage, its rig and its number in that."""
        return [(rig, part) for rig in self.rigs for part in range(len(rig.rest.figure.parts))]

    @cached_property
    def names(self) -> list[str]:
        """The name of each part. One that several figures have is given as `figure:part`."""
        plain_names = [rig.rest.figure.parts[part] for rig, part in self.owners]
        counts = Counter(plain_names)
        return [
            f"{rig.object.name}:{name}" if counts[name] > 1 else name
            for (rig, _), name in zip(self.owners, plain_names, strict=True)
        ]

    def things(self, object_names: list[str]) -> Things:
        """Return all that can collide: the figures as they are played, and these objects."""
        return Things(self._motion(), [_titled_rest(rig) for rig in self.rigs], object_names)

    def sensors(self) -> list[Sensor]:
        sensors = []
        for rig in self.rigs:
            for part, offset in _sensors_on(rig):
                place = space.from_points(offset, self.scale).tolist()
                sensors.append(Sensor(self.owners.index((rig, part)), place))
        return sensors

    def _motion(self) -> Motion:
        matrices = self._part_matrices()
        axes = matrices[..., :3, :3]
        scales = length(transposed(axes))
        rotations = axes / np.maximum(scales, _LEAST_SCALE)[..., None, :]
        rest_metres = [np.abs(rig.rest.figure.semi_axes) * rig.scale for rig in self.rigs]
        rest_sizes = np.vstack(rest_metres) / self.scale

        figure = self._figure()
        frame_count = len(self.frames)
        part_count = len(rest_sizes)
        rules = sorted(self._stored_notes("collision_rules"), key=lambda rule: rule["frame"])
        return Motion(
            figure=figure,
            frames=self.frames,
            centres=space.from_points(matrices[..., :3, 3], self.scale),
            orientations=space.from_rotations(rotations),
            semi_axes=rest_sizes * np.abs(space.from_points(scales)),
            colours=np.broadcast_to(0.0, (frame_count, part_count, 3)),
            opacities=np.broadcast_to(self._opacities(), (frame_count, part_count)),
            joints=figure.joints,
            offsets=np.broadcast_to(figure.offsets, (frame_count, *figure.offsets.shape)),
            joined=np.broadcast_to(True, (frame_count, len(figure.joints))),
            touches=tuple(Touch(**fields) for fields in self._stored_notes("touches")),
            collision_rules=tuple(CollisionRule(**fields) for fields in rules),
            rate=frame_rate(),
        )

    def _figure(self) -> Figure:
        """Return all the figures as one, each at the size that its object gives it."""
        figures = []
        for rig in self.rigs:
            figure = rig.rest.figure
            size = rig.object.matrix_world.median_scale * rig.scale / self.scale
            semi_axes = figure.semi_axes * size
            figures.append(replace(figure, semi_axes=semi_axes, offsets=figure.offsets * size))
        return replace(Figure.together(figures), parts=tuple(self.names))

    def _opacities(self) -> Floats:
        opacities = []
        for rig in self.rigs:
            materials, part_slots = rig.materials()
            opacities += [_steady_opacity(materials[slot]) for slot in part_slots]
        return np.array(opacities)

    def _part_matrices(self) -> Floats:
        """Return each part's centre and axes in Blender's world, shape (frames, parts, 4, 4)."""
        bindings = [_bone_bindings(rig) for rig in self.rigs]
        by_frame = []
        with at_frame(float(self.frames[0])):
            for frame in self.frames.tolist():
                go_to(frame)
                by_rig = []
                for rig, (bone_indices, part_to_bone) in zip(self.rigs, bindings, strict=True):
                    bone_matrices = pose_matrices(rig.object)[bone_indices]
                    by_rig.append(np.array(rig.object.matrix_world) @ bone_matrices @ part_to_bone)
                by_frame.append(np.concatenate(by_rig))
        return np.array(by_frame)

    def _stored_notes(self, kind: str) -> list[dict[str, Any]]:
        """Return the "touches" or the "collision_rules" that the figures' actions have stored.

        The names of their parts become the stage's numbers. A note about a part that is not on the
        stage is left out.
        """
        notes = []
        for rig in self.rigs:
            numbers = self._part_numbers(rig)
            actions = [holder.action for holder in holders(rig.object)]
            for action in filter(stored.is_ours, actions):
                for note in stored.load(action)[kind]:
                    if note["part"] in numbers and note["other"] in numbers:
                        parts = {"part": numbers[note["part"]], "other": numbers[note["other"]]}
                        notes.append(note | parts)
        return notes

    def _part_numbers(self, preferred: Rig) -> dict[str | None, int | None]:
        """Return the stage's number for each name of a part. A shared name goes to this rig."""
        numbers: dict[str | None, int | None] = {None: None}  # None is the floor, or every part.
        own_numbers: dict[str | None, int | None] = {}
        for number, (rig, part) in enumerate(self.owners):
            table = own_numbers if rig is preferred else numbers
            table[rig.rest.figure.parts[part]] = number
        return numbers | own_numbers


def _titled_rest(rig: Rig) -> Rest:
    """Return the rig's rest pose under its object's name, by which a rule can refer to it."""
    figure = replace(rig.rest.figure, titles={0: rig.object.name})
    return replace(rig.rest, figure=figure)


def _steady_opacity(material: Material | None) -> float:
    """Return the material's alpha. One that is animated may show at some time, so it has 1."""
    if not material or material.animation_data:
        return 1.0
    return material.diffuse_color[3]


def _bone_bindings(rig: Rig) -> tuple[list[int], Floats]:
    """Return the index of each part's deforming pose bone, and the part's matrix in that bone."""
    by_part = rig.all_bones() | rig.deforming_bones()
    bones = [by_part[part] for part in sorted(by_part)]
    indices = [pose_bones(rig.object).find(bone.name) for bone in bones]
    inverse_rest = np.linalg.inv(np.array([bone.matrix_local for bone in bones]))
    return indices, inverse_rest @ rig.part_frames()


def _sensors_on(rig: Rig) -> Iterator[tuple[int, Floats]]:
    """Yield each sensor's part, and its offset from that part's centre, on its axes, in metres."""
    part_names = rig.rest.figure.parts
    for child in rig.object.children:
        if not has_property(child, SENSOR_KEY):
            continue
        bone = rig.armature.bones.get(child.parent_bone)
        if not bone or bone.get(PART_KEY) not in part_names:
            continue
        part = part_names.index(bone[PART_KEY])
        part_matrix = rig.world_frames()[part]
        position = np.array(child.matrix_world)[:, 3]
        offset = np.linalg.solve(part_matrix, position)[:3]
        yield part, offset * length(part_matrix[:3, :3].T)
