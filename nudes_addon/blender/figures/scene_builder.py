"""Builds a motion in the scene: rigs, actions, materials, skins and the camera."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Action, Collection, Object
from mathutils import Matrix

from ...body.kinematics import joint_offsets
from ...body.rest import Rest, rests_of
from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats
from ...motion.barre import is_barre
from ...motion.in_betweens import with_betweens
from ...motion.motion import Motion
from ...motion.tracks import Track, tracks_of
from ...notation.sources.edited_motion import Layers
from ...notation.sources.recipe import Recipe
from ...problems import Notice
from .. import compat, space, stored
from ..animation.fcurves import write_curves
from ..animation.like_curves import LikeCurves
from ..animation.pose_curves import keying_of, pose_curves
from ..context import select_only
from ..rig.bones import build_bones
from ..rig.rig import MATERIAL_KEY, Rig, new_rig, stage_frame
from ..skins.builder import dress
from ..skins.materials.materials import part_materials
from ..typed import as_vector, current_scene
from .attach_source import Keyed, attach
from .camera import add_camera

SCENERY_KEY = "nudes_scenery"  # On what came with a score's figure; it holds the edits Text.

_STILL = 1e-6  # NUDES units; a size or a place that changes by less is constant
_TINY_SIZE = 1e-9  # NUDES units; it keeps a part of no size from dividing by zero
_FRAME_SLACK = 1e-6  # frames; rounding must not add a frame to the scene


@dataclass
class Imported:
    """What an import made."""

    collection: Collection
    armatures: list[Object]
    camera: Object | None
    frames: tuple[float, float]  # the first and the last, in the scene
    notices: list[Notice] = field(default_factory=list)


class _KeyedFigure(NamedTuple):
    keyed: Keyed
    tracks: list[Track]


def build(
    motion: Motion,
    scale: float,
    origin: Floats,
    skin: str,
    recipe: Recipe | None,
    hands: bool = False,
    face: bool = False,
    characters: Sequence[Rig] = (),
) -> Imported:
    """Build every figure of a motion in a new collection, and select them.

    The motion's frames are the scene's, and `origin` is where its origin goes in Blender's space.
    Without the `recipe` that made it, the figures stand at rest, with no actions and no camera.
    Each of the `characters` takes the place of the figure whose parts have the same names.
    """
    scene = current_scene()
    collection = bpy.data.collections.new(Path(motion.source).stem or motion.figure.title)
    scene.collection.children.link(collection)
    rests, tree = rests_of(motion.figure, motion.orientations)
    motion, movements = _split_by_figure(motion, rests, tree)
    cast = {rig.rest.figure.parts: rig for rig in characters}
    new = [number for number, rest in enumerate(rests) if rest.figure.parts not in cast]
    new_rests = [rests[number] for number in new]
    new_movements = [movements[number] for number in new]
    built = iter(_build_rigs(new_rests, new_movements, scale, collection, hands, face))
    rigs = [cast.get(rest.figure.parts) or next(built) for rest in rests]

    notices = list(motion.notices)
    if (hands or face) and all(rest.roles.missing for rest in rests):
        message = "only a human figure can have fingers or a face, and there is none here"
        notices.append(Notice(message, motion.source))

    figures = []
    like = LikeCurves() if len(motion.dancers) > 1 else None
    for rig, movement in zip(rigs, movements, strict=True):
        place = standing_place(rig.rest, movement)
        is_cast = rig.rest.figure.parts in cast
        if is_cast:
            _stand_character(rig, space.points(place, scale) + origin, scale)
        else:
            rig.object.location = as_vector(space.points(place, scale) + origin)
            _assign_materials(rig, movement, notices)
        if recipe:
            action = compat.assign_new_action(rig.object, action_name(rig, motion))
            tracks = key_action(rig, action, movement, place, motion, None if is_cast else like)
            figures.append(_KeyedFigure(Keyed(rig, action, place), tracks))
        if not is_cast:
            dress(rig, "ELLIPSOID" if is_barre(rig.rest.figure) else skin)

    camera = None
    if recipe:
        if motion.camera:
            camera = add_camera(motion, motion.camera, scale, origin, collection)
        _attach_source(recipe, motion, figures, camera)
    scene.camera = scene.camera or camera

    armatures = [rig.object for rig in rigs]
    most_human = max(rigs, key=lambda rig: len(rig.rest.roles.parts))
    select_only(armatures, most_human.object)
    frames = (float(motion.frames[0]), float(motion.frames[-1]))
    return Imported(collection, armatures, camera, frames, notices)


def _split_by_figure(motion: Motion, rests: list[Rest], tree: Tree) -> tuple[Motion, list[Motion]]:
    """Return the whole motion and each figure's share of it, with the in-betweens they need.

    Several dancers each get their own in-betweens, and the whole motion then gets none.
    """
    groups = motion.figure.groups
    if len(motion.dancers) > 1:
        movements = [
            with_betweens(motion.only(group), rest.tree)
            for group, rest in zip(groups, rests, strict=True)
        ]
        return motion, movements
    motion = with_betweens(motion, tree)
    return motion, [motion.only(group) for group in groups]


def _build_rigs(
    rests: list[Rest],
    movements: list[Motion],
    scale: float,
    collection: Collection,
    hands: bool,
    face: bool,
) -> list[Rig]:
    """Create a rig for each figure, with the bones that its movement needs."""
    rigs = []
    resized = []
    for rest, movement in zip(rests, movements, strict=True):
        settings = _movement_settings(rest, movement) | features_for(rest, hands, face)
        rigs.append(new_rig(rest, scale, collection, **settings))
        resized.append(resized_parts(rest.tree, movement))
    if rigs:
        build_bones(list(zip(rigs, resized, strict=True)))
    return rigs


def _stand_character(rig: Rig, place: Floats, scale: float) -> None:
    """Move a character's object so that its stage lies at that place, on the scene's axes."""
    on_stage = np.diag([*[scale / rig.scale] * 3, 1.0])
    on_stage[:3, 3] = place
    rig.object.matrix_world = Matrix((on_stage @ np.linalg.inv(stage_frame(rig.armature))).tolist())


def _assign_materials(rig: Rig, movement: Motion, notices: list[Notice]) -> None:
    materials = part_materials(movement, notices)
    for part, bone in rig.bones().items():
        bone[MATERIAL_KEY] = materials[part]


def _attach_source(
    recipe: Recipe, motion: Motion, figures: list[_KeyedFigure], camera: Object | None
) -> None:
    """Link the dancers to their source. A score knows nothing of scenery, which is only marked."""
    dancers = [figures[motion.figure.groups.index(parts)] for parts in motion.dancers] or figures
    dancer_rigs = [dancer.keyed.rig for dancer in dancers]
    tracks = [track for dancer in dancers for track in dancer.tracks]
    layers = Layers.of(recipe, [rig.rest for rig in dancer_rigs], motion, tracks)
    keyed = [dancer.keyed for dancer in dancers]
    edits = attach(layers, keyed, owned=not recipe.is_score, view=camera.parent if camera else None)
    for figure in figures:
        if figure.keyed.rig not in dancer_rigs:
            figure.keyed.rig.object[SCENERY_KEY] = edits


def features_for(rest: Rest, hands: bool, face: bool) -> dict[str, bool]:
    """Return the rig settings for the features asked for, which only a human figure can have."""
    if rest.roles.missing:
        return {}
    asked = {"hands": hands, "face": face}
    return {name: True for name, is_on in asked.items() if is_on}


def _movement_settings(rest: Rest, movement: Motion) -> dict[str, Any]:
    """Return what later actions and skins must know of the movement that a rig was made for."""
    height_above_floor = float(standing_place(rest, movement)[1])
    joints_that_part = np.flatnonzero(~movement.joined.all(axis=0))
    sizes = np.abs(movement.semi_axes)
    growth_by_axis = (sizes.max(axis=0) + _TINY_SIZE) / (sizes[0] + _TINY_SIZE)
    return {
        "lift": height_above_floor,
        "loose": joints_that_part.tolist(),
        "growth": growth_by_axis.max(axis=1).tolist(),
    }


def action_name(rig: Rig, motion: Motion) -> str:
    return f"{Path(motion.source).stem} {rig.rest.figure.title}".strip()


def key_action(
    rig: Rig,
    action: Action,
    movement: Motion,
    stands: Floats,
    whole: Motion,
    like: LikeCurves | None = None,
) -> list[Track]:
    """Key the rig's share, `movement`, of the `whole` motion in an empty action.

    `stands` is where the rig's object is in the motion's space. Return the track of each part.
    """
    tracks = tracks_of(movement, rig.rest.tree)
    find = partial(pose_curves, rig, tracks, stands, keying_of(rig, whole))
    write_curves(action, like.of(rig, movement, stands, find) if like else find())
    stored.save(action, stored.motion_notes(whole, set(movement.parts)))
    return tracks


def resized_parts(tree: Tree, movement: Motion) -> Flags:
    """Flag the parts that need a size bone: they change size, or slide against their joint."""
    own_offsets = joint_offsets(tree, movement.offsets)[0]
    size_range = np.ptp(np.abs(movement.semi_axes), axis=0)
    slide_range = np.ptp(own_offsets, axis=0)
    is_resized: Flags = (size_range + slide_range).max(axis=-1) > _STILL
    return is_resized


def standing_place(rest: Rest, movement: Motion) -> Floats:
    """Return where a figure's object goes, in the motion's space.

    That is on the floor under its root part in the first frame. Scenery that stays put goes where
    it needs no location keys.
    """
    root_centres = movement.centres[:, rest.root]
    if rest.roles.missing and np.ptp(root_centres, axis=0).max() < _STILL:
        without_keys: Floats = root_centres[0] - rest.ellipsoids().centres[rest.root]
        return without_keys
    on_floor: Floats = root_centres[0] * np.array([1.0, 0.0, 1.0])
    return on_floor


def fit_scene(imports: list[Imported]) -> None:
    """Set the scene's frame range to cover these imports, and look through their last camera."""
    scene = current_scene()
    scene.frame_start = math.floor(min(imported.frames[0] for imported in imports))
    scene.frame_end = math.ceil(max(imported.frames[1] for imported in imports) - _FRAME_SLACK)
    cameras = [imported.camera for imported in imports if imported.camera]
    if cameras:
        scene.camera = cameras[-1]
    scene.frame_set(scene.frame_start)
