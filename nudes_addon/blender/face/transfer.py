"""Retargets the animation of one character's face to another's."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Key, Object

from ...engine.face.actions import ACTIONS
from ...geometry.arrays import Floats
from ..animation import nla_stack
from ..animation.fcurves import Curve
from ..animation.playback import keyed_range
from ..animation.written_keys import successor
from ..scenes import alone_in_a_scene
from ..typed import ensure_anim_data, has_property
from .face_keys import Direction, apply_direction
from .face_meshes import key_names, make_single_user, meshes_of, shape_keys_of
from .shape_keys import CUES_KEY, curves_for

_CARRIED_KEY = "nudes_carried"  # It marks an action that holds a retargeted face.


def carry_face(source: Object, target: Object, overwrite: bool) -> None:
    """Give each mesh of the target's face a new action that plays what the source's face does.

    The target's own cues are then added to that. A shape key whose keyframes were edited by hand
    keeps them, unless the caller may `overwrite`.
    """
    source_meshes = meshes_of(source)
    target_meshes = meshes_of(target)
    span = keyed_range(*(shape_keys_of(mesh) for mesh in source_meshes))
    if not (span and target_meshes):
        return
    first, last = span
    frames = np.arange(np.floor(first), np.ceil(last) + 1)
    weights = np.max([_sample_weights(mesh, frames) for mesh in source_meshes], axis=0)
    for mesh in target_meshes:
        make_single_user(mesh)
        keys = shape_keys_of(mesh)
        for name in key_names(mesh):
            keys.key_blocks[name].value = 0
        curves = list(curves_for(mesh, frames, weights).values())
        _add_layer(keys, f"{source.name} on {mesh.name}", curves, overwrite)
    # The target has the source's blinks, so it needs none of its own.
    apply_direction(target, replace(Direction.of(target), blinks=False), overwrite=False)


def _add_layer(keys: Key, name: str, curves: list[Curve], overwrite: bool) -> None:
    """Play the curves in place of a face retargeted earlier, or else over what the keys play."""
    animation = ensure_anim_data(keys)
    if animation.action and has_property(animation.action, CUES_KEY):
        animation.action_blend_type = "ADD"  # An additive layer stays on top of a new one.
    earlier_layer = nla_stack.marked_layer(keys, _CARRIED_KEY)
    action, rewrite = successor(keys, earlier_layer, curves)
    if not overwrite:
        rewrite = rewrite.sparing_edits()
    rewrite.carry_out(keys, action)
    action.name = name
    action[_CARRIED_KEY] = True
    nla_stack.succeed(keys, earlier_layer, action)


def _sample_weights(mesh: Object, frames: Floats) -> Floats:
    """Return the weights, (frames, ACTIONS), that a mesh plays with its strips and drivers."""
    key_blocks = shape_keys_of(mesh).key_blocks
    values = np.empty((len(frames), len(key_blocks)), dtype=np.float32)
    stand_in = bpy.data.objects.new("shapes", mesh.data)  # It has no armature to slow it.
    try:
        with alone_in_a_scene(stand_in) as evaluated_at:
            for row, frame in zip(values, frames.tolist(), strict=True):
                shape_keys_of(evaluated_at(frame)).key_blocks.foreach_get("value", row)
    finally:
        bpy.data.objects.remove(stand_in)
    weights = np.zeros((len(frames), len(ACTIONS)))
    for name, face_action in key_names(mesh).items():
        weights[:, ACTIONS.index(face_action)] = values[:, key_blocks.find(name)]
    return weights
