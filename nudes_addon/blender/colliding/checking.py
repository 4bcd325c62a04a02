"""Finds a scene's collisions, and fixes them with a layer of small turns."""

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ...geometry.rotations import continuous, to_quaternion
from ...motion.collisions.events import Collision, Hits
from ...motion.collisions.finding import Finder
from ...motion.collisions.fixing import Fix, fix_of
from ...motion.collisions.rules import Search
from ...motion.thinning import thin
from ...problems import NudesError
from .. import compat, space
from ..context import view_layer
from ..editing.sources import actions_of, holders, remember_actions
from ..faces.characters import FACE_KEY
from ..generators.playing import keyed_range, push_down
from ..generators.preparing import check_ready
from ..keys import Curve, write_curves
from ..pose_curves import TURN, bone_axes, bone_path
from ..retargeting.characters import is_of_a_double
from ..rig import SKIN_KEY, Rig
from .skins import skin_hits
from .stage import Stage
from .surfaces import object_hits

_MOST_PART_FRAMES = 13_000_000
_TOLERANCE = 1e-4  # of a quaternion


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

    def fix(self) -> list[Any]:
        """Gives the new actions, one for each figure that has changed."""
        for rig in self.stage.rigs:
            check_ready(rig)
        fix = fix_of(*replace(self, skins=False)._hits())
        owners, actions = self.stage.owners, []
        for rig in self.stage.rigs:
            if own := {
                owners[n][1]: turns for n, turns in fix.turns.items() if owners[n][0] is rig
            }:
                actions.append(_lay_on(rig, Fix(fix.frames, own)))
        return actions


def _lay_on(rig: Rig, fix: Fix) -> Any:
    """An action that combines with what is under it, and so changes nothing where it is at rest."""
    bones, curves = rig.bones(), []
    keyed = {
        c.data_path
        for h in holders(rig.object)
        for c in getattr(compat.channels(h.action), "fcurves", ())
    }
    for part, turns in fix.turns.items():
        name, axes = bones[part].name, bone_axes(bones[part]).T @ rig.rest.orientations[part]
        path, turns = bone_path(name, TURN), axes @ turns @ axes.T
        if path not in keyed:  # a pose that is held by no key would be lost
            turns = (
                np.array(rig.object.pose.bones[name].matrix_basis.to_quaternion().to_matrix())
                @ turns
            )
        values = continuous(to_quaternion(turns))
        is_idle = np.abs(fix.turns[part] - np.eye(3)).max(axis=(1, 2)) < 1e-12
        kept = thin(fix.frames, values[None], np.where(is_idle, 1e-9, _TOLERANCE), on_sphere=True)[
            0
        ][0]
        curves += [
            Curve(path, n, fix.frames[kept], each[kept], name) for n, each in enumerate(values.T)
        ]
    earlier = actions_of(rig.object)
    push_down(rig.object)
    action = compat.assign_new_action(rig.object, f"{rig.object.name} collision fix")
    write_curves(action, curves)
    remember_actions(rig.object, [*earlier, action])
    rig.object.animation_data.action_blend_type = "COMBINE"
    rig.object.update_tag(refresh={"OBJECT", "DATA", "TIME"})
    return action
