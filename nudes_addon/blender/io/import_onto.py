"""Puts a motion on a figure that is already in the scene, as a new action."""

from typing import TypeAlias

import numpy as np
from bpy.types import Action, ActionGroup, PoseBone

from ...body.rest import rests_of
from ...geometry.arrays import Floats, length
from ...motion.barre import is_barre
from ...motion.in_betweens import with_betweens
from ...motion.motion import Motion
from ...motion.poses.refit import best_group, fitted
from ...motion.tracks import tracks_of
from ...notation.sources.edited_motion import Layers
from ...notation.sources.recipe import Recipe
from ...problems import Notice, listed
from .. import compat, stored
from ..animation import nla_stack
from ..animation.bone_space import REST_VALUES
from ..animation.fcurves import Curve, write_curves
from ..animation.key_updates import hand_edited, note_written
from ..figures.attach_source import Keyed, attach
from ..figures.scene_builder import Imported, action_name, key_action, resized_parts
from ..reload.barres import change_barres
from ..reload.rig_changes import allow_for, check_allowing
from ..rig.rig import Rig
from ..sources.source import actions_of, remember_actions
from ..typed import pose_bones

# The group of each F-curve, by its data path and its array index.
_Channels: TypeAlias = dict[tuple[str, int], ActionGroup | None]

_ON_THE_SPOT = 0.15  # In statures. A pelvis this near the origin counts as starting there.


def build_onto(motion: Motion, rig: Rig, recipe: Recipe, overwrite: bool) -> Imported:
    """Key the motion's best-matching figure on the rig, starting from where the rig stands.

    A lone action is swapped for the new one. In an NLA stack, every layer goes on playing.
    """
    _, hierarchy = rests_of(motion.figure, motion.orientations[:1])
    motion = with_betweens(motion, hierarchy)
    notices = [*motion.notices, *_notices_of_fitting(motion, rig)]
    movement = fitted(motion, rig.rest)
    part_tracks = dict(enumerate(tracks_of(movement, rig.rest.tree)))
    check_allowing(rig, part_tracks, overwrite)
    allow_for(rig, part_tracks)
    origin = _origin_of(movement, rig, has_cast=bool(motion.cast))

    layers = nla_stack.layers_of(rig.object)
    name = action_name(rig, motion)
    earlier_actions = [layer.action for layer in layers if not nla_stack.adds(layer)]
    is_stacked = any(nla_stack.is_strip(layer) or nla_stack.adds(layer) for layer in layers)
    if is_stacked:
        nla_stack.check_can_add_layer(rig.object)
        action = compat.new_action(rig.object, name)
    else:
        action = compat.assign_new_action(rig.object, name)
    tracks = key_action(rig, action, movement, origin, motion)
    _keep_swappable(rig, [*earlier_actions, action], nla_stack.keyed_paths(layers))
    if is_stacked:
        nla_stack.add_layer(rig.object, action, from_start=True)

    source_layers = Layers.of(recipe, [rig.rest], motion, tracks)
    edits = attach(source_layers, [Keyed(rig, action, origin)], owned=False)
    change_barres(edits, rig, origin, None, motion)
    frames = (float(motion.frames[0]), float(motion.frames[-1]))
    return Imported(rig.object.users_collection[0], [rig.object], None, frames, notices)


def _notices_of_fitting(motion: Motion, rig: Rig) -> list[Notice]:
    """Tell what one rig cannot take from the motion: its other figures, and changes of size."""
    chosen_group = best_group(motion, rig.rest)
    chosen = motion.only(chosen_group)
    groups = motion.figure.groups
    others = [motion.figure.only(group)[0] for group in groups if group is not chosen_group]
    other_titles = [figure.title for figure in others if not is_barre(figure)]
    notices = []
    if other_titles:
        message = f"only {chosen.figure.title!r} is imported, and not {listed(other_titles)}"
        notices.append(Notice(message, motion.source))
    is_other_figure = not chosen.figure.is_like(rig.rest.figure)
    if is_other_figure and resized_parts(chosen.figure.tree(), chosen).any():
        notices.append(Notice(f"{rig.object.name!r} keeps its own sizes", motion.source))
    return notices


def _origin_of(movement: Motion, rig: Rig, has_cast: bool) -> Floats:
    """Return the point of the motion's space that the armature's origin stands for."""
    under_root = movement.centres[0, rig.rest.root] * (1, 0, 1)
    # A score's dancer who starts on the spot has the weight there. The pelvis may be a little off.
    if has_cast and length(under_root) < _ON_THE_SPOT * rig.rest.stature():
        under_root = np.zeros(3)
    origin: Floats = under_root + np.array([0, rig.setting("lift"), 0])
    return origin


def _keep_swappable(rig: Rig, latest: list[Action], layer_paths: set[str]) -> None:
    """Keep the figure's actions from being purged, and give all of ours the same channels.

    Blender leaves an unkeyed channel as it was, so one action's pose would show through another's.
    `layer_paths` are the data paths that the figure's other layers key.
    """
    candidates = [*actions_of(rig.object), *latest]
    actions = list(dict.fromkeys(action for action in candidates if action))
    remember_actions(rig.object, actions)

    channels_by_action = {
        action: _channels_of(action) for action in actions if stored.is_ours(action)
    }
    every_channel: _Channels = {}
    for channels in channels_by_action.values():
        every_channel |= channels
    for path in layer_paths:
        if path.startswith("pose.bones"):
            ungrouped: _Channels = {(path, index): None for index in range(len(_rest_value(path)))}
            every_channel = ungrouped | every_channel

    for action, channels in channels_by_action.items():
        missing = {key: group for key, group in every_channel.items() if key not in channels}
        _key_at_rest(rig, action, missing)
    for bone in _body_bones(rig):
        for name, value in REST_VALUES.items():
            setattr(bone, name, value)


def _body_bones(rig: Rig) -> list[PoseBone]:
    """Return the bones that a dance sets. A character's others stay as they are posed."""
    if not rig.is_character:
        return list(pose_bones(rig.object))
    keyed = [rig.pose_bone(bone) for bone in rig.bones().values()]
    return [*{*keyed}.union(*(bone.parent_recursive for bone in keyed))]


def _channels_of(action: Action) -> _Channels:
    fcurves = compat.channels(action).fcurves
    return {(fcurve.data_path, fcurve.array_index): fcurve.group for fcurve in fcurves}


def _rest_value(path: str) -> tuple[float, ...]:
    """Return the rest value of a transform's data path, or nothing for any other property."""
    return REST_VALUES.get(path.split(".")[-1], ())


def _key_at_rest(rig: Rig, action: Action, channels: _Channels) -> None:
    """Add one rest key to each of these channels, without that counting as an edit by hand."""
    parts = set(rig.rest.tree.order)
    unedited_parts = parts - set(hand_edited(rig, action, parts))
    first_frame = np.array(stored.load(action)["frames"][:1])
    curves = []
    for (path, index), group in channels.items():
        if value := _rest_value(path):
            group_name = group.name if group else ""
            curves.append(Curve(path, index, first_frame, np.array([value[index]]), group_name))
    write_curves(action, curves)
    note_written(rig, action, unedited_parts)
