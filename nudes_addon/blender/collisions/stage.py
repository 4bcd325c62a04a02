"""Some figures, as the scene plays them, as one Motion."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...analysis.collisions.rules import Sensor, Things
from ...body.figure import Figure
from ...geometry.arrays import Floats, length
from ...motion.motion import CollisionRule, Motion, Touch
from .. import space, stored
from ..animation.playback import pose_matrices
from ..rig.rig import PART_KEY, Rig
from ..scenes import at_frame, frame_rate, go_to
from ..sources.source import holders

SENSOR_KEY = "nudes_sensor"


@dataclass(frozen=True, eq=False)
class Stage:
    """Its space is the world's, on NUDES axes, in the first figure's units."""

    rigs: list[Rig]
    frames: Floats

    @property
    def scale(self) -> float:
        return self.rigs[0].scale

    @cached_property
    def owners(self) -> list[tuple[Rig, int]]:
        """By part of the whole."""
        return [(rig, part) for rig in self.rigs for part in range(len(rig.rest.figure.parts))]

    @cached_property
    def names(self) -> list[str]:
        """A name that several figures have is given with its figure's."""
        own = [rig.rest.figure.parts[part] for rig, part in self.owners]
        counts = Counter(own)
        pairs = zip(self.owners, own, strict=True)
        return [
            f"{rig.object.name}:{name}" if counts[name] > 1 else name for (rig, _), name in pairs
        ]

    def things(self, objects: list[str]) -> Things:
        frames, figures = self._part_frames(), []
        for rig in self.rigs:
            own = rig.rest.figure
            size = rig.object.matrix_world.median_scale * rig.scale / self.scale
            figures.append(replace(own, semi_axes=own.semi_axes * size, offsets=own.offsets * size))
        figure = replace(Figure.together(figures), parts=tuple(self.names))
        growth = length(np.swapaxes(frames[..., :3, :3], -1, -2))
        sizes = (
            np.vstack([np.abs(rig.rest.figure.semi_axes) * rig.scale for rig in self.rigs])
            / self.scale
        )
        count, notes = len(self.frames), self._notes()
        motion = Motion(
            figure,
            self.frames,
            space.from_points(frames[..., :3, 3], self.scale),
            space.from_rotations(frames[..., :3, :3] / np.maximum(growth, 1e-12)[..., None, :]),
            sizes * np.abs(space.from_points(growth)),
            np.broadcast_to(0.0, (count, len(sizes), 3)),
            np.broadcast_to(self._opacities(), (count, len(sizes))),
            figure.joints,
            np.broadcast_to(figure.offsets, (count, *figure.offsets.shape)),
            np.broadcast_to(True, (count, len(figure.joints))),
            touches=tuple(Touch(**each) for each in notes["touches"]),
            collision_rules=tuple(CollisionRule(**each) for each in notes["collision_rules"]),
            rate=frame_rate(),
        )
        rests = [
            replace(r.rest, figure=replace(r.rest.figure, titles={0: r.object.name}))
            for r in self.rigs
        ]
        return Things(motion, rests, objects)

    def _opacities(self) -> Floats:
        materials = [rig.materials() for rig in self.rigs]
        worn = (own[look] for own, looks in materials for look in looks)
        return np.array(
            [each.diffuse_color[3] if each and not each.animation_data else 1.0 for each in worn]
        )

    def _part_frames(self) -> Floats:
        """By frame and part, the matrix of its centre and axes in the world."""
        readers, found = [], []
        for rig in self.rigs:
            bones = rig.whole_bones() | rig.deforming_bones()
            numbers = [rig.object.pose.bones.find(bones[part].name) for part in sorted(bones)]
            unposed = np.linalg.inv([bones[part].matrix_local for part in sorted(bones)])
            readers.append((rig.object, numbers, unposed @ rig.part_frames()))
        with at_frame(float(self.frames[0])):
            for frame in self.frames.tolist():
                go_to(frame)
                found.append(np.concatenate([_read(*reader) for reader in readers]))
        return np.array(found)

    def _notes(self) -> dict[str, list[dict[str, Any]]]:
        """The touches and the rules that the figures' actions have kept, by the parts' numbers."""
        found: dict[str, list[dict[str, Any]]] = {"touches": [], "collision_rules": []}
        everyone = {rig.rest.figure.parts[part]: n for n, (rig, part) in enumerate(self.owners)}
        for rig in self.rigs:
            own = {
                r.rest.figure.parts[part]: n for n, (r, part) in enumerate(self.owners) if r is rig
            }
            numbers: dict[str | None, int | None] = {None: None, **everyone, **own}  # type: ignore[dict-item]
            actions = (
                holder.action for holder in holders(rig.object) if stored.is_ours(holder.action)
            )
            for notes in map(stored.load, actions):
                for kind, rows in found.items():
                    known = (
                        e for e in notes[kind] if e["part"] in numbers and e["other"] in numbers
                    )
                    rows += [
                        e | {name: numbers[e[name]] for name in ("part", "other")} for e in known
                    ]
        found["collision_rules"].sort(key=lambda rule: rule["frame"])
        return found

    def sensors(self) -> list[Sensor]:
        return [
            Sensor(self.owners.index((rig, part)), space.from_points(place, self.scale).tolist())
            for rig in self.rigs
            for part, place in _sensors_on(rig)
        ]


def _sensors_on(rig: Rig) -> Iterator[tuple[int, Floats]]:
    """Each one's part, and its place from that part's centre, in metres."""
    for each in rig.object.children:
        bone = rig.armature.bones.get(each.parent_bone) if SENSOR_KEY in each else None
        if bone and bone.get(PART_KEY) in rig.rest.figure.parts:
            part = rig.rest.figure.parts.index(bone[PART_KEY])
            frame = rig.world_frames()[part]
            local = np.linalg.solve(frame, np.array(each.matrix_world)[:, 3])[:3]
            yield part, local * length(frame[:3, :3].T)


def _read(armature: Any, numbers: list[int], frames: Floats) -> Floats:
    result: Floats = np.array(armature.matrix_world) @ pose_matrices(armature)[numbers] @ frames
    return result
