"""Keys a character's eye bones, in an NLA strip of their own.

The strip combines with what is beneath it, so the user's keys on the eyes go on playing. It has no
part in the body's stack of layers, and `nla_stack` passes over it.
"""

from collections.abc import Iterator
from typing import cast

import numpy as np
from bpy.types import Action, Object

from ...geometry.arrays import Floats, transposed
from ...geometry.rotations import about
from .. import compat, stored
from ..animation import nla_stack
from ..animation.bone_space import bone_path, in_rotation_mode
from ..animation.fcurves import Curve, curves_of, reduced_keys
from ..animation.written_keys import Rewrite
from ..sources.source import EYES_KEY
from ..typed import PlayingStrip, anim_data
from .eye_bones import Eye, eyes_of
from .gaze import face_axes

# The two strips that a character may have: for its own cues, and for a face that was retargeted.
CUED, CARRIED = "gaze", "retargeted gaze"

_TOLERANCE = np.radians(0.2)
_UNCHANGED = 1e-6  # in a channel's own values


def eye_curves(owner: Object, frames: Floats, gaze: Floats) -> list[Curve]:
    """Return the curves that turn the eyes by `gaze`, which is (frames, 2, 2) as a Look has it."""
    eyes = eyes_of(owner)
    if not (eyes and np.abs(gaze).max() > _TOLERANCE):
        return []
    left, up, _ = face_axes(owner)
    angles = [gaze[:, side].clip(*eye.limits) for side, eye in enumerate(eyes)]
    if eyes[0].target and eyes[0].target == eyes[1].target:
        eyes, angles = eyes[:1], [np.mean(angles, axis=0)]
    curves: list[Curve] = []
    for eye, (yaw, pitch) in zip(eyes, map(np.transpose, angles), strict=True):
        curves += _curves_of_eye(eye, frames, about(up, yaw) @ about(left, -pitch))
    return curves


def _curves_of_eye(eye: Eye, frames: Floats, turns: Floats) -> Iterator[Curve]:
    """`turns` are from rest, on the armature's axes."""
    keyed = eye.target or eye.bone
    axes = np.array(keyed.bone.matrix_local.to_3x3())
    if eye.target:
        sight_line = np.array(eye.target.bone.head_local - eye.bone.bone.head_local)
        name, values = "location", (turns @ sight_line - sight_line) @ axes
        tolerance = _TOLERANCE * np.linalg.norm(sight_line)
    else:
        name, values = in_rotation_mode(keyed, transposed(axes) @ turns @ axes)
        tolerance = _TOLERANCE / 2  # A quaternion changes by half the angle that it turns through.
    kept = reduced_keys(frames, values, tolerance)
    never_at_rest = [np.inf] * values.shape[1]
    path = bone_path(keyed.name, name)
    # A curve that never changes is keyed where the others begin, to keep the strip short.
    changes = np.flatnonzero(np.abs(values - values[0]).max(axis=1) > _UNCHANGED)
    if len(changes):
        kept[: changes[0] - 1] = False
        kept[changes[0] - 1] = True
    return curves_of(path, frames, values, kept, never_at_rest, keyed.name, _UNCHANGED)


def conflicts(owner: Object, curves: list[Curve]) -> list[str]:
    """Return the bones whose cued keys were edited by hand, and would change."""
    strip = _strip_of(owner, CUED)
    return Rewrite.of(strip.action, curves).edits_lost_to_paint if strip and curves else []


def write(owner: Object, purpose: str, curves: list[Curve], overwrite: bool) -> None:
    """Have the strip for this purpose play the curves. Only `overwrite` replaces hand edits."""
    strip = _strip_of(owner, purpose)
    if not (strip or curves):
        return
    if strip and compat.has_other_users(strip.action):  # A duplicate plays it too.
        compat.swap_action(strip, strip.action.copy())
    action = strip.action if strip else compat.new_action(owner, f"{owner.name} {purpose}")
    action[EYES_KEY] = purpose
    rewrite = Rewrite.of(action, curves)
    (rewrite if overwrite else rewrite.sparing_edits()).carry_out(owner, action)
    if not nla_stack.curves_in(action):
        nla_stack.remove_layers(owner, action)
    elif strip and not _is_under_a_dance(owner, action):
        nla_stack.fit_strips(owner, action)
    else:
        _raise_strip(owner, action)


def _strip_of(owner: Object, purpose: str) -> PlayingStrip | None:
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    strips = (strip for track in tracks for strip in track.strips if strip.action)
    playing = cast("Iterator[PlayingStrip]", strips)
    return next((strip for strip in playing if strip.action.get(EYES_KEY) == purpose), None)


def _is_under_a_dance(owner: Object, action: Action) -> bool:
    """Return whether a later dance hides the strip. It keys at rest any bone that the user has."""
    playing = [strip.action for track in anim_data(owner).nla_tracks for strip in track.strips]
    above = [*playing[playing.index(action) + 1 :], anim_data(owner).action]
    dances = [
        layer
        for layer in nla_stack.layers_of(owner)
        if layer.action in above and stored.is_ours(layer.action) and not nla_stack.adds(layer)
    ]
    return bool(_paths_in(action) & nla_stack.keyed_paths(dances))


def _paths_in(action: Action) -> set[str]:
    return {fcurve.data_path for fcurve in nla_stack.curves_in(action)}


def _raise_strip(owner: Object, action: Action) -> None:
    """Play it over all the tracks. An active action that would hide it becomes one of them."""
    nla_stack.remove_strips(owner, action)
    active = [layer for layer in nla_stack.layers_of(owner) if not nla_stack.is_strip(layer)]
    hiding = [layer for layer in active if not nla_stack.adds(layer)]
    if _paths_in(action) & nla_stack.keyed_paths(hiding):
        nla_stack.push_down(owner)
    nla_stack.add_combining_strip(owner, action)
