"""How a figure's layers of animation stack up in Blender's NLA.

From the bottom up, they are:

1. The source with its edits, or whatever else the figure did at first.
2. Generated motion and later commands, in the order in which they were made. Each is worked out
   against what lies beneath it, and is one of two kinds. A *cover*, such as a walk, replaces the
   pose from its first frame on. A *change*, such as a reach or a command, is a Combine layer that
   holds only a difference, so all that is beneath it goes on playing.
3. The user's own additive layers (Combine, Add and so on), which stay on top. The uppermost may be
   the one that `own_layer` makes for their keys. It counts as a layer only once it has any.

A layer is an NLA strip or the object's active action. New layers come only from `add_layer`, which
never stops another from playing. It is all ordinary data that plays without the add-on.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal, TypeAlias, cast

import bpy
from bpy.types import Action, AnimData, FCurve, NlaStrip, NlaTrack, Object

from ...problems import NudesError
from .. import compat, stored
from ..sources.source import EYES_KEY, actions_of
from ..typed import (
    Animatable,
    PlayingAnimData,
    PlayingStrip,
    anim_data,
    armature_data,
    current_scene,
    ensure_anim_data,
    has_property,
    pose_bones,
)
from .bone_space import REST_TRANSFORM

if TYPE_CHECKING:
    from typing_extensions import TypeIs

# The animation data stands for its active action.
Layer: TypeAlias = PlayingStrip | PlayingAnimData

OWN_KEY = "nudes_own_keys"  # on the action of a layer that was made for the user's keys


def layers_of(owner: Animatable) -> list[Layer]:
    """Return the layers that are not muted, from the bottom up, without those of the eyes."""
    animation = owner.animation_data
    if animation is None:
        return []
    tracks = [track for track in animation.nla_tracks if animation.use_nla and not track.mute]
    strips = [strip for track in tracks for strip in track.strips if not strip.mute]
    candidates = cast("list[Layer]", strips if awaits_keys(owner) else [*strips, animation])
    return [layer for layer in candidates if layer.action and not layer.action.get(EYES_KEY)]


def own_action(owner: Animatable) -> Action | None:
    """Return the active action, if it is the additive layer that was made for the user's keys."""
    animation = owner.animation_data
    if not (animation and animation.action and animation.action_blend_type != "REPLACE"):
        return None
    return animation.action if has_property(animation.action, OWN_KEY) else None


def awaits_keys(owner: Animatable) -> bool:
    """Return whether the active action is a layer for the user's keys that is still empty."""
    action = own_action(owner)
    return action is not None and not curves_in(action)


def is_strip(layer: Layer) -> TypeIs[PlayingStrip]:
    return isinstance(layer, NlaStrip)


def adds(layer: Layer) -> bool:
    """Return whether a layer is additive, rather than replacing what is beneath it."""
    blend_type = layer.blend_type if is_strip(layer) else layer.action_blend_type
    return blend_type != "REPLACE"


def span_of(layer: Layer) -> tuple[float, float]:
    """Return a layer's first and last frames in the scene."""
    if is_strip(layer):
        return layer.frame_start, layer.frame_end
    first, last = layer.action.frame_range[:]
    return first, last


def curves_in(action: Action) -> list[FCurve]:
    """Return the F-curves of any action, even an empty one."""
    channels = compat.find_channels(action)
    return list(channels.fcurves) if channels else []


def keyed_paths(layers: Collection[Layer]) -> set[str]:
    """Return the data paths that any of these layers has an F-curve for."""
    return {fcurve.data_path for layer in layers for fcurve in curves_in(layer.action)}


def layers_above(owner: Animatable, action: Action) -> list[Layer]:
    """Return the layers over the uppermost one that plays this action, or all if none does."""
    layers = layers_of(owner)
    heights = [height for height, layer in enumerate(layers) if layer.action == action]
    return layers[max(heights, default=-1) + 1 :]


def layers_with(owner: Animatable, action: Action) -> list[Layer]:
    """Return the other layers that show while this action plays."""
    layers = layers_of(owner)
    playing_it = [layer for layer in layers if layer.action == action]
    if playing_it and adds(playing_it[-1]):  # It was begun over tracks that were there already.
        return [layer for layer in layers if layer not in playing_it]
    return layers_above(owner, action)


def marked_layer(owner: Animatable, key: str) -> Layer | None:
    """Return the uppermost layer whose action has this custom property."""
    for layer in reversed(layers_of(owner)):
        if has_property(layer.action, key):
            return layer
    return None


def user_layers(owner: Animatable) -> list[Layer]:
    """Return the user's additive layers at the top of the stack. The next layer goes under them."""
    our_actions = actions_of(owner)
    user_layers: list[Layer] = []
    for layer in reversed(layers_of(owner)):
        if not adds(layer) or stored.is_ours(layer.action) or layer.action in our_actions:
            break
        user_layers.insert(0, layer)
    # Python cannot put a track beneath the lowest one, so that one has to stay where it is.
    return [
        layer for layer in user_layers if not (is_strip(layer) and _track_index(owner, layer) == 0)
    ]


def _track_index(owner: Animatable, strip: NlaStrip) -> int:
    tracks = anim_data(owner).nla_tracks
    return next(index for index, track in enumerate(tracks) if strip in track.strips[:])


def check_can_add_layer(armature: Object) -> None:
    """Raise an error unless a new layer can go on the armature, and would be seen."""
    animation = armature.animation_data
    name = repr(armature.name)
    if armature.library:
        raise NudesError(f"{name} is linked from another file; make it local first")
    if armature.mode == "EDIT" or armature_data(armature).pose_position == "REST":
        raise NudesError(f"{name} is in edit mode or in its rest position")
    if animation and animation.use_tweak_mode:
        raise NudesError(f"{name} has a strip that is being tweaked; end that first")
    if animation and any(track.is_solo for track in animation.nla_tracks):
        raise NudesError(f"{name} has a solo track, which would hide the new one; unstar it first")


def add_layer(
    owner: Animatable, action: Action, is_change: bool = False, from_start: bool = False
) -> None:
    """Play a new action over the owner's animation, and beneath the user's additive layers.

    A cover begins at its first key, unless it holds that pose `from_start`. A change does nothing
    at its first key, so it always holds backward.
    """
    animation = ensure_anim_data(owner)
    layers_above = user_layers(owner)
    has_layers_beneath = len(layers_of(owner)) > len(layers_above)
    begins_at_first_key = has_layers_beneath and not (is_change or from_start)
    extrapolation: Literal["HOLD_FORWARD", "HOLD"]
    extrapolation = "HOLD_FORWARD" if begins_at_first_key else "HOLD"
    blend_type: Literal["COMBINE", "REPLACE"] = "COMBINE" if is_change else "REPLACE"
    if layers_above or awaits_keys(owner):
        below = _track_under(owner, layers_above[0]) if layers_above else None
        strip = _new_strip(animation, action, below)
        compat.play(strip, action)
        strip.extrapolation = extrapolation
        strip.blend_type = blend_type
    else:
        push_down(owner)
        compat.play(animation, action)
        animation.action_extrapolation = extrapolation
        animation.action_blend_type = blend_type
        animation.action_influence = 1.0
    refresh(owner)


def _track_under(owner: Animatable, layer: Layer) -> NlaTrack | None:
    """Return the track just under a strip's, or None for the active action, which is over all."""
    if not is_strip(layer):
        return None
    return anim_data(owner).nla_tracks[_track_index(owner, layer) - 1]


def refresh(owner: Animatable) -> None:
    """Have Blender evaluate the owner's layers again, in the same frame."""
    owner.update_tag(refresh={"TIME"} if isinstance(owner, Object) else set())


def succeed(owner: Animatable, layer: Layer | None, action: Action) -> None:
    """Have a layer play this copy of its action, or add a cover if there is no such layer yet."""
    if layer is None:
        add_layer(owner, action, from_start=True)
        return
    layer.action.use_fake_user = True  # Otherwise the earlier action would be lost on saving.
    compat.swap_action(layer, action)
    fit_strips(owner, action)


def add_base(owner: Animatable, action: Action) -> None:
    """Play a new action as low in the stack as it can go.

    Over a track that is there already it has to be a Combine layer, so as to hide nothing.
    """
    animation = ensure_anim_data(owner)
    if not layers_of(owner):
        add_layer(owner, action)
        return
    lowest_track = next(iter(animation.nla_tracks), None)
    strip = _new_strip(animation, action, below=lowest_track)
    compat.play(strip, action)
    strip.extrapolation = "HOLD"
    strip.blend_type = "COMBINE" if lowest_track else "REPLACE"


def add_combining_strip(owner: Animatable, action: Action) -> None:
    """Play a new action as a Combine strip over all the tracks, and leave the active action be."""
    strip = _new_strip(ensure_anim_data(owner), action)
    compat.play(strip, action)
    strip.extrapolation = "HOLD"
    strip.blend_type = "COMBINE"
    refresh(owner)


def remove_strips(owner: Animatable, action: Action) -> None:
    """Remove the strips that play an action, and the tracks that this leaves empty."""
    animation = ensure_anim_data(owner)
    for track in list(animation.nla_tracks):
        for strip in [each for each in track.strips if each.action == action]:
            track.strips.remove(strip)
            if not track.strips:
                animation.nla_tracks.remove(track)


def remove_layers(owner: Animatable, action: Action) -> None:
    """Take an action out of the stack, and out of the file unless something else uses it."""
    remove_strips(owner, action)
    animation = anim_data(owner)
    if animation.action == action:
        animation.action = None
    removed_paths = {fcurve.data_path for fcurve in curves_in(action)}
    put_at_rest(owner, removed_paths - keyed_paths(layers_of(owner)))
    if not action.users:
        bpy.data.actions.remove(action)
    refresh(owner)


def put_at_rest(owner: Animatable, paths: Collection[str]) -> None:
    """Reset the bone channels that have lost their keys, which Blender leaves as they last were."""
    for path in paths:
        bone_path, _, property_name = path.rpartition(".")
        if property_name in REST_TRANSFORM:
            with suppress(ValueError):  # The bone may be gone too.
                setattr(owner.path_resolve(bone_path), property_name, REST_TRANSFORM[property_name])


def push_down(owner: Animatable) -> bool:
    """Move the active action to a new track, where it plays as before.

    Return whether any layer will play beneath the next active action.
    """
    animation = ensure_anim_data(owner)
    action = animation.action
    if action:
        strip = _new_strip(animation, action)
        compat.copy_slot(animation, strip)
        strip.extrapolation = animation.action_extrapolation
        strip.blend_type = animation.action_blend_type
        strip.influence = animation.action_influence
        strip.use_animated_influence = animation.action_influence < 1
        # A strip stops at the last key, where an active action would go on cycling.
        if any(_outlasts_its_keys(fcurve) for fcurve in curves_in(action)):
            strip.use_sync_length = False
            strip.action_frame_end = max(strip.action_frame_end, current_scene().frame_end)
        animation.action = None
    return bool(layers_of(owner))


def _outlasts_its_keys(fcurve: FCurve) -> bool:
    return bool(fcurve.modifiers) or fcurve.extrapolation != "CONSTANT"


def _new_strip(animation: AnimData, action: Action, below: NlaTrack | None = None) -> NlaStrip:
    """Add a strip on a new track, just over the track `below` or else over all the others."""
    if not animation.use_nla:  # The tracks that were switched off must stay silent.
        for silent_track in animation.nla_tracks:
            silent_track.mute = True
        animation.use_nla = True
    track = animation.nla_tracks.new(prev=below)
    track.name = action.name
    start = action.frame_range[0]
    strip = track.strips.new(action.name, int(start), action)
    strip.frame_start_ui = start
    strip.use_sync_length = True
    return strip


def fit_strips(owner: Animatable, action: Action) -> None:
    """Have the strips of an action play all of it, once its keys have changed."""
    start, end = action.frame_range[:]
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    for strip in (strip for track in tracks for strip in track.strips):
        if strip.action != action or not strip.use_sync_length:
            continue
        start_in_scene = strip.frame_start + (start - strip.action_frame_start) * strip.scale
        # Blender keeps the start before the end, so the end has to make room first.
        strip.action_frame_end = max(end, strip.action_frame_end)
        strip.action_frame_start = start
        strip.action_frame_end = end
        strip.frame_start_ui = start_in_scene


@contextmanager
def without(armature: Object, hidden: Collection[Layer]) -> Iterator[Object]:
    """Yield a temporary copy of the armature that does not play the `hidden` layers.

    The copy is in no scene, and is at rest wherever it has no keys.
    """
    copy = armature.copy()
    try:
        for layer, copied_layer in zip(layers_of(armature), layers_of(copy), strict=True):
            if layer not in hidden:
                continue
            if is_strip(copied_layer):
                copied_layer.mute = True
            else:
                anim_data(copy).action = None
        for bone in pose_bones(copy):
            bone.matrix_basis.identity()
        yield copy
    finally:
        bpy.data.objects.remove(copy)
