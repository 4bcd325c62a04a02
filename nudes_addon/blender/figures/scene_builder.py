"""Builds a motion in the scene: rigs, actions, materials, skins and the camera."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...body.kinematics import joint_offsets
from ...body.rest import Rest, rests_of
from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats
from ...motion.in_betweens import with_betweens
from ...motion.motion import Motion
from ...motion.tracks import Track, tracks_of
from ...notation.sources.edited_motion import Layers
from ...notation.sources.recipe import Recipe
from ...problems import Notice
from .. import compat, space, stored
from ..animation.fcurves import write_curves
from ..animation.pose_curves import pose_curves
from ..context import select_only
from ..rig.bones import build_bones
from ..rig.rig import MATERIAL_KEY, Rig, new_rig
from ..skins.builder import dress
from ..skins.materials.materials import part_materials
from .attach_source import Keyed, attach
from .camera import add_camera

SCENERY_KEY = "nudes_scenery"  # On what came with a score's figure; it holds the edits text.


@dataclass
class Imported:
    """What an import made."""

    collection: Any
    armatures: list[Any]
    camera: Any
    frames: tuple[float, float]  # the first and the last, in the scene
    notices: list[Notice] = field(default_factory=list)


def build(
    motion: Motion,
    scale: float,
    origin: Floats,
    skin: str,
    recipe: Recipe | None,
    hands: bool = False,
    face: bool = False,
) -> Imported:
    """The motion's frames are the scene's. `origin` is where its own goes, in Blender's space.

    Without the `recipe` that made it, the figures stand at rest, with no actions and no camera.
    """
    scene: Any = bpy.context.scene
    collection = bpy.data.collections.new(Path(motion.source).stem or motion.figure.title)
    scene.collection.children.link(collection)
    rests, tree = rests_of(motion.figure, motion.orientations)
    if len(motion.dancers) > 1:  # each takes the samples that it needs itself
        groups = zip(motion.figure.groups, rests, strict=True)
        movements = [with_betweens(motion.only(group), rest.tree) for group, rest in groups]
    else:
        motion = with_betweens(motion, tree)
        movements = [motion.only(group) for group in motion.figure.groups]
    pairs = list(zip(rests, movements, strict=True))
    rigs = [
        new_rig(rest, scale, collection, **_needs(rest, m), **features_for(rest, hands, face))
        for rest, m in pairs
    ]
    build_bones([(rig, resized_parts(r.tree, m)) for rig, (r, m) in zip(rigs, pairs, strict=True)])
    notices, places, tracks, keyed = list(motion.notices), {}, {}, {}
    if (hands or face) and all(rest.roles.missing for rest in rests):
        message = "only a human figure can have fingers or a face, and there is none here"
        notices.append(Notice(message, motion.source))
    for rig, movement in zip(rigs, movements, strict=True):
        places[rig] = standing_place(rig.rest, movement)
        rig.object.location = space.points(places[rig], scale) + origin
        materials = part_materials(movement, notices)
        for part, bone in rig.bones().items():
            bone[MATERIAL_KEY] = materials[part]
        if recipe:
            action = compat.assign_new_action(rig.object, action_name(rig, motion))
            tracks[rig] = key_action(rig, action, movement, places[rig], motion)
            keyed[rig] = Keyed(rig, action, places[rig])
        dress(rig, skin)
    main, camera = max(rigs, key=lambda rig: len(rig.rest.roles.parts)), None
    if recipe:
        camera = motion.camera and add_camera(motion, motion.camera, scale, origin, collection)
        # A score knows nothing of its scenery.
        company = [rigs[motion.figure.groups.index(parts)] for parts in motion.dancers] or rigs
        every = [track for rig in company for track in tracks[rig]]
        layers = Layers.of(recipe, [rig.rest for rig in company], motion, every)
        edits = attach(
            layers, [keyed[rig] for rig in company], not recipe.is_score, camera and camera.parent
        )
        for rig in set(rigs) - set(company):
            rig.object[SCENERY_KEY] = edits
    scene.camera = scene.camera or camera
    armatures = [rig.object for rig in rigs]
    select_only(armatures, main.object)
    frames = float(motion.frames[0]), float(motion.frames[-1])
    return Imported(collection, armatures, camera, frames, notices)


def features_for(rest: Rest, hands: bool, face: bool) -> dict[str, bool]:
    """Those that are asked for and that it can have, as a rig's settings."""
    asked = {"hands": hands, "face": face}
    return {name: True for name, is_on in asked.items() if is_on and not rest.roles.missing}


def _needs(rest: Rest, movement: Motion) -> dict[str, Any]:
    """What later actions and skins must know of the movement that a rig was made for."""
    sizes = np.abs(movement.semi_axes)
    return {
        "lift": float(standing_place(rest, movement)[1]),  # of the object, above the floor
        "loose": np.flatnonzero(~movement.joined.all(axis=0)).tolist(),  # joints that come undone
        "growth": ((sizes.max(axis=0) + 1e-9) / (sizes[0] + 1e-9)).max(axis=1).tolist(),
    }


def action_name(rig: Rig, motion: Motion) -> str:
    return f"{Path(motion.source).stem} {rig.rest.figure.title}".strip()


def key_action(
    rig: Rig, action: Any, movement: Motion, stands: Floats, whole: Motion
) -> list[Track]:
    """`movement` is the rig's own share of the `whole` motion. Gives its tracks."""
    tracks = tracks_of(movement, rig.rest.tree)
    write_curves(action, pose_curves(rig, tracks, stands, whole.is_sparse))
    stored.save(action, stored.motion_notes(whole, set(movement.parts)))
    return tracks


def resized_parts(tree: Tree, movement: Motion) -> Flags:
    """The parts that change size, or slide against their joint."""
    own = joint_offsets(tree, movement.offsets)[0]
    change = np.ptp(np.abs(movement.semi_axes), axis=0) + np.ptp(own, axis=0)
    resized: Flags = change.max(axis=-1) > 1e-6
    return resized


def standing_place(rest: Rest, movement: Motion) -> Floats:
    """The floor under the first frame; or, for scenery, the place where it needs no keys."""
    centres = movement.centres[:, rest.root]
    if rest.roles.missing and np.ptp(centres, axis=0).max() < 1e-6:
        place: Floats = centres[0] - rest.ellipsoids().centres[rest.root]
        return place
    result: Floats = centres[0] * np.array([1.0, 0.0, 1.0])
    return result


def fit_scene(imports: list[Imported]) -> None:
    """Sets the frame range to cover them all, and looks through the last camera."""
    scene: Any = bpy.context.scene
    scene.frame_start = math.floor(min(each.frames[0] for each in imports))
    scene.frame_end = math.ceil(max(each.frames[1] for each in imports) - 1e-6)
    scene.camera = next((each.camera for each in reversed(imports) if each.camera), scene.camera)
    scene.frame_set(scene.frame_start)
