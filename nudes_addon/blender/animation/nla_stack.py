"""How a figure's layers of animation stack up in Blender's NLA.

From the bottom up, they are:

1. The source with its edits, or whatever else the figure did at first.
2. Generated motion and later commands, in the order in which they were made. Each is worked out
   against what lies beneath it, and is one of two kinds. A *cover*, such as a walk, replaces the
   pose from its first frame on. A *change*, such as a reach or a command, is a Combine layer that
   holds only a difference, so all that is beneath it goes on playing.
3. The user's own adding layers (Combine, Add and so on), which stay on top.

A layer is an NLA strip or the object's active action. New layers come only from `add_layer`, which
never stops another from playing. It is all ordinary data that plays without the add-on.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import bpy

from ...problems import NudesError
from .. import compat, stored
from ..sources.source import actions_of
from .pose_curves import REST_VALUES

Layer: TypeAlias = Any  # an NlaStrip, or an AnimData that stands for its active action


def layers_of(owner: Any) -> list[Layer]:
    """Those that play, from the bottom up."""
    animation = owner.animation_data
    if animation is None:
        return []
    tracks = [track for track in animation.nla_tracks if animation.use_nla and not track.mute]
    strips = [strip for track in tracks for strip in track.strips if not strip.mute]
    return [layer for layer in (*strips, animation) if layer.action]


def is_strip(layer: Layer) -> bool:
    return isinstance(layer, bpy.types.NlaStrip)


def adds(layer: Layer) -> bool:
    """Whether it adds to what is beneath it, and does not replace it."""
    blend_type = layer.blend_type if is_strip(layer) else layer.action_blend_type
    return bool(blend_type != "REPLACE")


def span_of(layer: Layer) -> tuple[float, float]:
    """Its first and last frames in the scene."""
    if is_strip(layer):
        return layer.frame_start, layer.frame_end
    first, last = layer.action.frame_range
    return first, last


def curves_in(action: Any) -> list[Any]:
    return list(getattr(compat.channels(action), "fcurves", ()))


def keyed_paths(layers: Collection[Layer]) -> set[str]:
    return {curve.data_path for layer in layers for curve in curves_in(layer.action)}


def layers_above(owner: Any, action: Any) -> list[Layer]:
    """Those over the uppermost layer that plays this action, or all of them if none does."""
    layers = layers_of(owner)
    heights = [height for height, layer in enumerate(layers) if layer.action == action]
    return layers[max(heights, default=-1) + 1 :]


def layers_with(owner: Any, action: Any) -> list[Layer]:
    """The others that show while this action plays."""
    layers = layers_of(owner)
    own = [layer for layer in layers if layer.action == action]
    if own and adds(own[-1]):  # It was begun over tracks that were there already.
        return [layer for layer in layers if layer not in own]
    return layers_above(owner, action)


def marked_layer(owner: Any, key: str) -> Layer | None:
    """The uppermost whose action has this custom property."""
    return next((layer for layer in reversed(layers_of(owner)) if key in layer.action), None)


def own_layers(owner: Any) -> list[Layer]:
    """The user's adding layers at the top of the stack, beneath which the next layer will go."""
    layers, made = layers_of(owner), actions_of(owner)
    own: list[Layer] = []
    for layer in reversed(layers):
        if not adds(layer) or stored.is_ours(layer.action) or layer.action in made:
            break
        own.insert(0, layer)
    # Python cannot put a track beneath the lowest one, so that one has to stay where it is.
    return [layer for layer in own if not (is_strip(layer) and _track_number(layer) == 0)]


def _track_number(strip: Any) -> int:
    tracks = strip.id_data.animation_data.nla_tracks
    return next(number for number, track in enumerate(tracks) if strip in track.strips[:])


def check_free(armature: Any) -> None:
    """That a new layer can go on the armature, and would be seen."""
    animation, name = armature.animation_data, repr(armature.name)
    if armature.library:
        raise NudesError(f"{name} is linked from another file; make it local first")
    if armature.mode == "EDIT" or armature.data.pose_position == "REST":
        raise NudesError(f"{name} is in edit mode or in its rest position")
    if animation and animation.use_tweak_mode:
        raise NudesError(f"{name} has a strip that is being tweaked; end that first")
    if animation and any(track.is_solo for track in animation.nla_tracks):
        raise NudesError(f"{name} has a solo track, which would hide the new one; unstar it first")


def add_layer(owner: Any, action: Any, is_change: bool = False, from_start: bool = False) -> None:
    """Plays a new action over the owner's animation, and beneath the user's adding layers.

    A cover begins at its first key, unless it holds that pose `from_start`. A change is at rest
    there, so it always may.
    """
    animation, own = owner.animation_data_create(), own_layers(owner)
    is_covering = not (is_change or from_start) and len(layers_of(owner)) > len(own)
    extrapolation = "HOLD_FORWARD" if is_covering else "HOLD"
    blend_type = "COMBINE" if is_change else "REPLACE"
    if own:
        below = animation.nla_tracks[_track_number(own[0]) - 1] if is_strip(own[0]) else None
        strip = _new_strip(animation, action, below)
        compat.play(strip, action)
        strip.extrapolation, strip.blend_type = extrapolation, blend_type
    else:
        push_down(owner)
        compat.play(animation, action)
        animation.action_extrapolation, animation.action_blend_type = extrapolation, blend_type
        animation.action_influence = 1.0
    refresh(owner)


def refresh(owner: Any) -> None:
    """Has Blender play the owner's layers again, in the same frame."""
    owner.update_tag(refresh={"TIME"} if isinstance(owner, bpy.types.Object) else set())


def succeed(owner: Any, layer: Layer | None, action: Any) -> None:
    """Has a layer play a copy of its action, or adds a cover if there is no such layer yet."""
    if layer is None:
        add_layer(owner, action, from_start=True)
        return
    layer.action.use_fake_user = True  # Or the earlier one would be lost on saving.
    compat.swap_action(layer, action)
    fit_strips(owner, action)


def add_base(owner: Any, action: Any) -> None:
    """Plays a new action as low in the stack as it can go.

    Over a track that is there already it has to be a Combine layer, so as to hide nothing.
    """
    animation = owner.animation_data_create()
    if layers_of(owner):
        lowest = next(iter(animation.nla_tracks), None)
        strip = _new_strip(animation, action, lowest)
        compat.play(strip, action)
        strip.extrapolation, strip.blend_type = "HOLD", "COMBINE" if lowest else "REPLACE"
    else:
        add_layer(owner, action)


def remove_layers(owner: Any, action: Any) -> None:
    """Takes an action out of the stack, and out of the file unless something else uses it."""
    animation = owner.animation_data
    for track in list(animation.nla_tracks):
        for strip in [each for each in track.strips if each.action == action]:
            track.strips.remove(strip)
            if not track.strips:
                animation.nla_tracks.remove(track)
    if animation.action == action:
        animation.action = None
    put_at_rest(
        owner, {each.data_path for each in curves_in(action)} - keyed_paths(layers_of(owner))
    )
    if not action.users:
        bpy.data.actions.remove(action)
    refresh(owner)


def put_at_rest(owner: Any, paths: Collection[str]) -> None:
    """Blender would leave a bone's channel that has lost its keys as it last was."""
    for path in paths:
        bone, _, name = path.rpartition(".")
        if name in REST_VALUES:
            with suppress(ValueError):  # The bone may be gone too.
                setattr(owner.path_resolve(bone), name, REST_VALUES[name])


def push_down(owner: Any) -> bool:
    """Moves the active action to a track, where it plays as before.

    Tells whether there is any animation under the next action.
    """
    animation = owner.animation_data_create()
    if action := animation.action:
        strip = _new_strip(animation, action)
        compat.copy_slot(animation, strip)
        strip.extrapolation = animation.action_extrapolation
        strip.blend_type = animation.action_blend_type
        strip.influence = animation.action_influence
        strip.use_animated_influence = animation.action_influence < 1
        if any(_outlasts_its_keys(curve) for curve in curves_in(action)):
            scene: Any = bpy.context.scene
            strip.use_sync_length = False
            strip.action_frame_end = max(strip.action_frame_end, scene.frame_end)
        animation.action = None
    return bool(layers_of(owner))


def _outlasts_its_keys(curve: Any) -> bool:
    """A strip stops at the last key, where an active action would go on cycling."""
    return bool(curve.modifiers) or curve.extrapolation != "CONSTANT"


def _new_strip(animation: Any, action: Any, below: Any = None) -> Any:
    """On a track of its own, just over the track `below`, or else over all the others."""
    if not animation.use_nla:  # The tracks that were switched off must stay silent.
        for each in animation.nla_tracks:
            each.mute = True
        animation.use_nla = True
    track = animation.nla_tracks.new(prev=below)
    track.name, start = action.name, action.frame_range[0]
    strip = track.strips.new(action.name, int(start), action)
    strip.frame_start_ui = start
    strip.use_sync_length = True
    return strip


def fit_strips(owner: Any, action: Any) -> None:
    """Has the strips of an action play all of it, once its keys have changed."""
    animation = owner.animation_data
    start, end = action.frame_range
    for strip in (strip for track in animation.nla_tracks for strip in track.strips):
        if strip.action == action and strip.use_sync_length:
            moved = strip.frame_start + (start - strip.action_frame_start) * strip.scale
            # Blender keeps the start before the end, so the end has to make room first.
            strip.action_frame_end = max(end, strip.action_frame_end)
            strip.action_frame_start, strip.action_frame_end = start, end
            strip.frame_start_ui = moved


@contextmanager
def without(armature: Any, hidden: Collection[Layer]) -> Iterator[Any]:
    """A passing copy of the armature that does not play these layers. It is in no scene.

    Where the copy has no keys, it is at rest.
    """
    copy = armature.copy()
    try:
        for layer, twin in zip(layers_of(armature), layers_of(copy), strict=True):
            if layer in hidden and is_strip(twin):
                twin.mute = True
            elif layer in hidden:
                twin.action = None
        for bone in copy.pose.bones:
            bone.matrix_basis.identity()
        yield copy
    finally:
        bpy.data.objects.remove(copy)
