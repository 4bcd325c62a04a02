"""Retargets the animation of one character's face to another's."""

from collections import Counter
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Key, Object

from ...engine.face.shape_sets import Weights
from ...engine.face.timeline import Timeline, gaze_in
from ...geometry.arrays import Floats
from ..animation import nla_stack
from ..animation.fcurves import Curve
from ..animation.playback import keyed_range
from ..animation.written_keys import successor
from ..scenes import alone_in_a_scene
from ..typed import ensure_anim_data, has_property
from . import eye_keys
from .face_keys import Direction, apply_direction, timeline_of
from .face_meshes import make_single_user, shape_keys_of
from .shape_keys import CARRIED_KEY, CUES_KEY, curves_for
from .whole_face import FaceMesh, face_meshes, has_face


def carry_face(source: Object, target: Object, overwrite: bool) -> None:
    """Give each mesh of the target's face, and its eyes, an action that plays the source's face.

    The two may have different sets of shapes. So the source's cues are performed again, and what
    else its shape keys do goes to the same shapes. The target's own cues are then added to that.
    Keyframes that were edited by hand stay, unless the caller may `overwrite`.
    """
    if not (has_face(source) and has_face(target)):
        return
    source_meshes = face_meshes(source)
    span = keyed_range(*(shape_keys_of(mesh.object) for mesh in source_meshes))
    timeline = timeline_of(source, Direction.of(source), source_meshes, span or ())
    if not (timeline and (span or timeline.looks or timeline.speeches or timeline.emotions)):
        return
    frames = timeline.frames
    uncued = _uncued_weights(source_meshes, timeline)
    for mesh in face_meshes(target):
        make_single_user(mesh.object)
        keys = shape_keys_of(mesh.object)
        for name in {name for names in mesh.binds.values() for name in names}:
            keys.key_blocks[name].value = 0
        curves = list(curves_for(mesh, frames, mesh.usage.weights(timeline, uncued)).values())
        _add_layer(keys, f"{source.name} on {mesh.object.name}", curves, overwrite)
    gaze = timeline.gaze + gaze_in(uncued, len(frames))
    eye_keys.write(target, eye_keys.CARRIED, eye_keys.eye_curves(target, frames, gaze), overwrite)
    # The target has the source's blinks, so it needs none of its own.
    apply_direction(target, replace(Direction.of(target), blinks=False), overwrite=False)


def _add_layer(keys: Key, name: str, curves: list[Curve], overwrite: bool) -> None:
    """Play the curves in place of a face retargeted earlier, or else over what the keys play."""
    animation = ensure_anim_data(keys)
    if animation.action and has_property(animation.action, CUES_KEY):
        animation.action_blend_type = "ADD"  # An additive layer stays on top of a new one.
    earlier_layer = nla_stack.marked_layer(keys, CARRIED_KEY)
    action, rewrite = successor(keys, earlier_layer, curves)
    if not overwrite:
        rewrite = rewrite.sparing_edits()
    rewrite.carry_out(keys, action)
    action.name = name
    action[CARRIED_KEY] = True
    nla_stack.succeed(keys, earlier_layer, action)


def _uncued_weights(meshes: list[FaceMesh], timeline: Timeline) -> Weights:
    """Return how far each shape is from where the cues put it, as by keys that were set by hand."""
    uncued: Weights = {}
    for mesh in meshes:
        cued = mesh.key_values(mesh.usage.weights(timeline))
        played = _sample_keys(mesh.object, timeline.frames)
        uses = Counter(name for keys in mesh.binds.values() for name in keys)
        for shape, keys in mesh.binds.items():
            # A key that several shapes share does not tell which of them is meant.
            for name in (name for name in keys if uses[name] == 1):
                difference = (played[name] - cued[name]) / keys[name]
                so_far = uncued.get(shape, 0.0)
                uncued[shape] = np.where(np.abs(difference) > np.abs(so_far), difference, so_far)
    return uncued


def _sample_keys(mesh: Object, frames: Floats) -> Weights:
    """Return, by name, the values that a mesh's shape keys play with their strips and drivers."""
    key_blocks = shape_keys_of(mesh).key_blocks
    values = np.empty((len(frames), len(key_blocks)), dtype=np.float32)
    stand_in = bpy.data.objects.new("shapes", mesh.data)  # It has no armature to slow it.
    try:
        with alone_in_a_scene(stand_in) as evaluated_at:
            for row, frame in zip(values, frames.tolist(), strict=True):
                shape_keys_of(evaluated_at(frame)).key_blocks.foreach_get("value", row)
    finally:
        bpy.data.objects.remove(stand_in)
    return dict(zip(key_blocks.keys(), values.T.astype(float), strict=True))
