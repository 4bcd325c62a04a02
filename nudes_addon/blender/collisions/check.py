"""Finds a scene's collisions, and fixes them with a layer of small turns and shifts."""

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Collision, Hits
from ...analysis.collisions.rules import Search
from ...engine.correction.fix_collisions import Fix, fix_of
from ...geometry.arrays import Floats
from ...geometry.rotations import to_quaternion
from ...problems import NudesError
from .. import compat, space
from ..animation.combine_keys import as_seen, change_curves
from ..animation.nla_stack import add_layer
from ..animation.playback import keyed_range
from ..animation.pose_curves import TURN, Channel, bone_axes
from ..animation.written_keys import Rewrite
from ..characters.characters import is_of_a_double
from ..context import view_layer
from ..face.face_meshes import FACE_KEY
from ..generators.setup import check_ready
from ..rig.rig import SKIN_KEY, Rig
from ..scenes import at_frame, go_to
from ..sources.source import actions_of, remember_actions
from .scene_meshes import object_hits
from .skins import skin_hits
from .stage import Stage

_MOST_PART_FRAMES = 13_000_000
_NEAR = 100.0  # units from an object
_LEVERAGE = 1200.0  # units that the end of a long limb moves for each one of a quaternion


@dataclass(frozen=True, eq=False)
class Check:
    """Its search's depth is in metres."""

    stage: Stage
    objects: list[Any]
    search: Search
    skins: bool

    @classmethod
    def of(
        cls,
        rigs: list[Rig] | None,
        objects: list[Any] | None,
        span: tuple[float, float] | None,
        search: Search,
        skins: bool,
    ) -> "Check":
        """By default, of all the figures and meshes that can be seen, in all the keyed frames."""
        view_layer().update()
        shown = [each for each in view_layer().objects if each.visible_get()]
        if rigs is None:
            rigs = [rig for each in shown if each.type == "ARMATURE" and (rig := Rig.of(each))]
        if not rigs:
            raise NudesError("there is no NUDES figure in the scene")
        if objects is None:
            objects = [
                each
                for each in shown
                if each.type == "MESH"
                and each.data.polygons
                and not (SKIN_KEY in each or FACE_KEY in each or is_of_a_double(each))
            ]
        scene: Any = bpy.context.scene
        first, last = (
            span or keyed_range(*(r.object for r in rigs), *objects) or [scene.frame_current] * 2
        )
        if (last - first) * sum(len(rig.rest.figure.parts) for rig in rigs) > _MOST_PART_FRAMES:
            raise NudesError(
                f"over the limit of {_MOST_PART_FRAMES:,} parts times frames; check fewer"
            )
        return cls(
            Stage(rigs, np.arange(np.floor(first), np.ceil(last) + 1)), objects, search, skins
        )

    def _hits(self) -> tuple[Finder, Hits]:
        stage = self.stage
        search = replace(
            self.search, depth=self.search.depth / stage.scale, sensors=stage.sensors()
        )
        finder = Finder(stage.things([each.name for each in self.objects]), search)
        if self.skins:
            return finder, skin_hits(stage, finder, self.objects)
        return finder, Hits.together(
            [finder.hits(), object_hits(finder, self.objects, stage.scale)]
        )

    def collisions(self) -> list[Collision]:
        """In the world's space and metres."""
        finder, hits = self._hits()
        return [
            each._replace(
                depth=each.depth * self.stage.scale,
                point=tuple(space.points(np.array(each.point), self.stage.scale).tolist()),
                direction=tuple(space.points(np.array(each.direction)).tolist()),
            )
            for each in finder.events(hits)
        ]

    def _near_misses(self, finder: Finder, hits: Hits) -> Hits:
        """On objects. Without them, a limb that leaves one might go into it a little later."""
        if not (hits.second > finder.things.floor).any():
            return Hits.none()
        wide = Finder(finder.things, replace(finder.search, depth=_NEAR, touches=True))
        near = object_hits(wide, self.objects, self.stage.scale)
        return near.only(near.depths <= finder.search.depth)

    def fix(self) -> list[Any]:
        """Gives the new actions, one for each figure that has changed."""
        for rig in self.stage.rigs:
            check_ready(rig)
        finder, hits = replace(self, skins=False)._hits()
        fix = fix_of(finder, Hits.together([hits, self._near_misses(finder, hits)]))
        actions = []
        for rig in self.stage.rigs:
            parts = {n: part for n, (owner, part) in enumerate(self.stage.owners) if owner is rig}
            turns, shifts = (
                {parts[n]: values for n, values in each.items() if n in parts}
                for each in (fix.turns, fix.shifts)
            )
            if turns:
                actions.append(_lay_on(rig, Fix(fix.frames, turns, shifts), self.stage.scale))
        return actions


def _lay_on(rig: Rig, fix: Fix, scale: float) -> Any:
    """A change that does nothing wherever the fix is at rest. A shift's unit is `scale` metres."""
    bones, change = rig.bones(), []
    for part, turns in fix.turns.items():
        axes = bone_axes(bones[part]).T @ rig.rest.orientations[part]
        values = to_quaternion(axes @ turns @ axes.T)
        change.append(Channel(bones[part].name, TURN, values, np.array(_LEVERAGE)))
    for part, shifts in fix.shifts.items():
        values = _locations(rig.object, bones[part].name, fix.frames, space.points(shifts, scale))
        change.append(Channel(bones[part].name, "location", values, np.array(1 / rig.scale)))
    action = compat.new_action(rig.object, f"{rig.object.name} collision fix")
    curves = change_curves(fix.frames, as_seen(rig.object, fix.frames, change))
    Rewrite.of(action, curves).carry_out(rig.object, action)
    add_layer(rig.object, action, is_change=True)
    remember_actions(rig.object, [*actions_of(rig.object), action])
    return action


def _locations(armature: Any, name: str, frames: Floats, shifts: Floats) -> Floats:
    """What moves a bone by these shifts in the world, however its figure is then placed."""
    values, bone = np.zeros(shifts.shape), armature.pose.bones[name]
    with at_frame(float(frames[0])):
        for row in np.flatnonzero(shifts.any(axis=1)):
            go_to(float(frames[row]))
            to_world = armature.convert_space(
                pose_bone=bone, matrix=Matrix(), from_space="LOCAL", to_space="WORLD"
            )
            values[row] = np.linalg.lstsq(np.array(to_world)[:3, :3], shifts[row], rcond=None)[0]
    return values
