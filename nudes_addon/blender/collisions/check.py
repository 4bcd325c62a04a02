"""Finds a scene's collisions, and fixes them with a layer of small rotations and shifts."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Action, Object
from mathutils import Matrix

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Collision, Hits
from ...analysis.collisions.rules import Search
from ...engine.correction.fix_collisions import Fix, collision_fix
from ...geometry.arrays import Floats
from ...geometry.rotations import to_quaternion
from ...problems import NudesError
from ...progress import Progress, unwatched
from .. import compat, space
from ..animation.bone_space import TURN, Channel, bone_axes
from ..animation.combine_keys import change_curves, change_for_next_layer
from ..animation.fcurves import keys_of
from ..animation.nla_stack import add_layer
from ..animation.playback import keyed_range
from ..animation.written_keys import Rewrite
from ..characters.characters import is_of_retargeted_character
from ..context import view_layer
from ..face.face_meshes import FACE_KEY
from ..fingerprints import digest
from ..generators.setup import check_ready
from ..rig.rig import SKIN_KEY, Rig
from ..scenes import at_frame, go_to
from ..sources.source import actions_of, remember_actions
from ..typed import current_scene, has_property, mesh_data, pose_bones
from .scene_meshes import object_hits
from .skins import skin_hits
from .stage import Stage

_MOST_PART_FRAMES = 13_000_000  # Parts times frames. All of them are held in memory at once.
_NEAR_MISS_DISTANCE = 100.0  # In NUDES units. A fix takes heed of objects this near.
# The NUDES units that the end of a long limb moves for a change of 1 in a quaternion's component.
_ROTATION_LEVERAGE = 1200.0


@dataclass(frozen=True, eq=False)
class Check:
    """A search for collisions of some figures with themselves, each other, the floor and meshes."""

    stage: Stage
    objects: list[Object]
    search: Search  # Its depth is in metres.
    skins: bool  # Whether figures are tested as their meshes, and not as their ellipsoids.

    @classmethod
    def of(
        cls,
        rigs: list[Rig] | None,
        objects: list[Object] | None,
        span: tuple[float, float] | None,
        search: Search,
        skins: bool,
    ) -> "Check":
        """Set a check up. By default it has all visible figures and meshes, in all keyed frames."""
        view_layer().update()
        visible = [obj for obj in view_layer().objects if obj.visible_get()]
        if rigs is None:
            armatures = [obj for obj in visible if obj.type == "ARMATURE"]
            rigs = [rig for rig in map(Rig.of, armatures) if rig]
        if not rigs:
            raise NudesError("there is no NUDES figure in the scene")
        if objects is None:
            objects = [obj for obj in visible if _is_obstacle(obj)]
        return cls(Stage(rigs, _frames_to_check(rigs, objects, span)), objects, search, skins)

    def collisions(self) -> list[Collision]:
        """Return the collisions, in the world's space and in metres."""
        finder, hits = self._find_hits()
        return [_in_world(collision, self.stage.scale) for collision in finder.events(hits)]

    def fix(self) -> list[Action]:
        """Add a correcting layer to each figure that needs one, and return the new actions."""
        return self.add_fixes(self.fixes())

    def fixes(self, progress: Progress = unwatched) -> dict[str, Fix]:
        """Return the fix of each figure that needs one, by its armature's name.

        A fix always goes by the ellipsoids, even if the check tests skins.
        """
        for rig in self.stage.rigs:
            check_ready(rig)
        finder, hits = replace(self, skins=False)._find_hits()
        fix = collision_fix(
            finder, Hits.together([hits, self._near_misses(finder, hits)]), progress
        )
        shares = {rig.object.name: self._share_of(rig, fix) for rig in self.stage.rigs}
        return {name: share for name, share in shares.items() if share.turns}

    def add_fixes(self, fixes: dict[str, Fix]) -> list[Action]:
        rigs = (rig for rig in self.stage.rigs if rig.object.name in fixes)
        return [_add_fix_layer(rig, fixes[rig.object.name], self.stage.scale) for rig in rigs]

    def fingerprint(self) -> int:
        """It changes with the figures' names, their keys and their layers."""
        facts: list[object] = []
        for rig in self.stage.rigs:
            data = rig.object.animation_data
            strips = [e for track in (data.nla_tracks if data else ()) for e in track.strips]
            facts += [rig.object.name, [(e.frame_start, e.frame_end, e.mute) for e in strips]]
            actions = [data.action if data else None, *(each.action for each in strips)]
            for action in filter(None, actions):
                channels = compat.find_channels(action)
                facts += map(keys_of, channels.fcurves if channels else ())
        return digest(*facts)

    def _find_hits(self) -> tuple[Finder, Hits]:
        stage = self.stage
        depth = self.search.depth / stage.scale
        search = replace(self.search, depth=depth, sensors=stage.sensors())
        finder = Finder(stage.things([obj.name for obj in self.objects]), search)
        if self.skins:
            return finder, skin_hits(stage, finder, self.objects)
        hits = [finder.hits(), object_hits(finder, self.objects, stage.scale)]
        return finder, Hits.together(hits)

    def _near_misses(self, finder: Finder, hits: Hits) -> Hits:
        """Return where parts come near objects without colliding, if any part does hit one.

        Without these, a limb that is moved out of an object might go into it a little later.
        """
        hits_an_object = (hits.second > finder.things.floor).any()
        if not hits_an_object:
            return Hits.none()
        wide_search = replace(finder.search, depth=_NEAR_MISS_DISTANCE, touches=True)
        near = object_hits(Finder(finder.things, wide_search), self.objects, self.stage.scale)
        return near.only(near.depths <= finder.search.depth)

    def _share_of(self, rig: Rig, fix: Fix) -> Fix:
        """Return what a fix of the whole stage does to one figure, by that figure's own parts."""
        own_parts = {
            index: part for index, (owner, part) in enumerate(self.stage.owners) if owner is rig
        }

        def renumbered(by_index: dict[int, Floats]) -> dict[int, Floats]:
            return {
                own_parts[index]: values for index, values in by_index.items() if index in own_parts
            }

        return Fix(fix.frames, renumbered(fix.turns), renumbered(fix.shifts))


def _is_obstacle(obj: Object) -> bool:
    """Return whether it is a mesh with faces that does not stand for a figure."""
    if obj.type != "MESH" or not mesh_data(obj).polygons:
        return False
    is_of_figure = has_property(obj, SKIN_KEY) or has_property(obj, FACE_KEY)
    return not is_of_figure and not is_of_retargeted_character(obj)


def _frames_to_check(
    rigs: list[Rig], objects: list[Object], span: tuple[float, float] | None
) -> Floats:
    """Return the whole frames of the span, or else of all the keys, or else the current frame."""
    armatures = [rig.object for rig in rigs]
    current = current_scene().frame_current
    first, last = span or keyed_range(*armatures, *objects) or (current, current)
    part_count = sum(len(rig.rest.figure.parts) for rig in rigs)
    if (last - first) * part_count > _MOST_PART_FRAMES:
        raise NudesError(f"over the limit of {_MOST_PART_FRAMES:,} parts times frames; check fewer")
    frames: Floats = np.arange(np.floor(first), np.ceil(last) + 1)
    return frames


def _in_world(collision: Collision, scale: float) -> Collision:
    point = space.points(np.array(collision.point), scale)
    direction = space.points(np.array(collision.direction))
    return collision._replace(
        depth=collision.depth * scale,
        point=tuple(point.tolist()),
        direction=tuple(direction.tolist()),
    )


def _add_fix_layer(rig: Rig, fix: Fix, scale: float) -> Action:
    """Key a fix as a Combine layer, which does nothing wherever the fix is at rest.

    The fix's shifts are in units of `scale` metres.
    """
    bones = rig.bones()
    channels = []
    # A part that only gives a character its shape has no bone to turn.
    for part in filter(bones.__contains__, fix.turns):
        rotations = fix.turns[part]
        part_to_bone = bone_axes(bones[part]).T @ rig.rest.orientations[part]
        quaternions = to_quaternion(part_to_bone @ rotations @ part_to_bone.T)
        channels.append(Channel(bones[part].name, TURN, quaternions, np.array(_ROTATION_LEVERAGE)))
    for part, shifts in fix.shifts.items():
        name = bones[part].name
        locations = _local_shifts(rig.object, name, fix.frames, space.points(shifts, scale))
        channels.append(Channel(name, "location", locations, np.array(1 / rig.scale)))

    action = compat.new_action(rig.object, f"{rig.object.name} collision fix")
    curves = change_curves(fix.frames, change_for_next_layer(rig.object, fix.frames, channels))
    Rewrite.of(action, curves).carry_out(rig.object, action)
    add_layer(rig.object, action, is_change=True)
    remember_actions(rig.object, [*actions_of(rig.object), action])
    return action


def _local_shifts(armature: Object, bone_name: str, frames: Floats, shifts: Floats) -> Floats:
    """Convert world shifts (frames, 3) to a bone's location, as it is posed in each frame."""
    locations = np.zeros(shifts.shape)
    bone = pose_bones(armature)[bone_name]
    with at_frame(float(frames[0])):
        for row in np.flatnonzero(shifts.any(axis=1)):
            go_to(float(frames[row]))
            to_world = armature.convert_space(
                pose_bone=bone, matrix=Matrix(), from_space="LOCAL", to_space="WORLD"
            )
            axes = np.array(to_world)[:3, :3]
            locations[row] = np.linalg.lstsq(axes, shifts[row], rcond=None)[0]
    return locations
