"""Puts the animation of one character's face on another's."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...engine.face.actions import ACTIONS
from ...geometry.arrays import Floats
from ..animation import nla_stack
from ..animation.fcurves import Curve
from ..animation.playback import keyed_range
from ..animation.written_keys import successor
from ..scenes import alone_in_a_scene
from .face_keys import Direction, direct
from .face_meshes import key_names, make_own, meshes_of
from .shape_keys import CUES_KEY, curves_for

_CARRIED_KEY = "nudes_carried"  # on an action


def carry_face(source: Any, target: Any, overwrite: bool) -> None:
    """As a new action on each of its meshes. Its own cues are then added to that.

    A shape key whose keys were edited by hand keeps them, unless it may `overwrite`.
    """
    sources, targets = meshes_of(source), meshes_of(target)
    span = keyed_range(*(mesh.data.shape_keys for mesh in sources))
    if not (span and targets):
        return
    frames = np.arange(np.floor(span[0]), np.ceil(span[1]) + 1)
    weights = np.max([_played(mesh, frames) for mesh in sources], axis=0)
    for mesh in targets:
        make_own(mesh)
        keys = mesh.data.shape_keys
        for name in key_names(mesh):
            keys.key_blocks[name].value = 0
        curves = list(curves_for(mesh, frames, weights).values())
        _lay(keys, f"{source.name} on {mesh.name}", curves, overwrite)
    # It now has the source's blinks.
    direct(target, replace(Direction.of(target), blinks=False), overwrite=False)


def _lay(keys: Any, name: str, curves: list[Curve], overwrite: bool) -> None:
    """In the place of a face that was carried before, or else over what the shape keys play."""
    animation = keys.animation_data_create()
    if animation.action and CUES_KEY in animation.action:
        animation.action_blend_type = "ADD"  # So it stays on top.
    layer = nla_stack.marked_layer(keys, _CARRIED_KEY)
    action, rewrite = successor(keys, layer, curves)
    (rewrite if overwrite else rewrite.sparing_edits()).carry_out(keys, action)
    action.name, action[_CARRIED_KEY] = name, True
    nla_stack.succeed(keys, layer, action)


def _played(mesh: Any, frames: Floats) -> Floats:
    """By frame and action, with its strips and its drivers."""
    names, blocks = key_names(mesh), mesh.data.shape_keys.key_blocks
    values = np.empty((len(frames), len(blocks)), dtype="f")
    bare = bpy.data.objects.new("shapes", mesh.data)  # with no armature to slow it
    try:
        with alone_in_a_scene(bare) as evaluated_at:
            for row, frame in zip(values, frames.tolist(), strict=True):
                evaluated_at(frame).data.shape_keys.key_blocks.foreach_get("value", row)
    finally:
        bpy.data.objects.remove(bare)
    weights = np.zeros((len(frames), len(ACTIONS)))
    for name, action in names.items():
        weights[:, ACTIONS.index(action)] = values[:, blocks.find(name)]
    return weights
