"""Puts a motion on a figure that is already in the scene, as a new action."""

from typing import Any

import numpy as np

from ...body.rest import rests_of
from ...geometry.arrays import length
from ...motion.in_betweens import with_betweens
from ...motion.motion import Motion
from ...motion.poses.refit import best_group, fitted
from ...motion.tracks import tracks_of
from ...notation.sources.edited_motion import Layers
from ...notation.sources.recipe import Recipe
from ...problems import Notice, listed
from .. import compat, stored
from ..animation import nla_stack
from ..animation.fcurves import Curve, write_curves
from ..animation.key_updates import hand_edited, note_written
from ..animation.pose_curves import REST_VALUES
from ..figures.attach_source import Keyed, attach
from ..figures.scene_builder import Imported, action_name, key_action, resized_parts
from ..reload.rig_changes import allow_for, check_allowing
from ..rig.rig import Rig
from ..sources.source import actions_of, remember_actions

_ON_THE_SPOT = 0.15  # in statures


def build_onto(motion: Motion, rig: Rig, recipe: Recipe, overwrite: bool) -> Imported:
    """The dance starts from where the figure stands."""
    motion = with_betweens(motion, rests_of(motion.figure, motion.orientations[:1])[1])
    group, notices = best_group(motion, rig.rest), list(motion.notices)
    own = motion.only(group)
    if others := [motion.figure.only(g)[0].title for g in motion.figure.groups if g is not group]:
        left_out = f"only {own.figure.title!r} is imported, and not {listed(others)}"
        notices.append(Notice(left_out, motion.source))
    if not own.figure.is_like(rig.rest.figure) and resized_parts(own.figure.tree(), own).any():
        notices.append(Notice(f"{rig.object.name!r} keeps its own sizes", motion.source))
    movement = fitted(motion, rig.rest)
    needed = dict(enumerate(tracks_of(movement, rig.rest.tree)))
    check_allowing(rig, needed, overwrite)
    allow_for(rig, needed)
    stands = movement.centres[0, rig.rest.root] * (1, 0, 1)
    # A dancer who starts on the spot has the weight there, which the pelvis may be a little off.
    is_on_the_spot = bool(motion.cast) and length(stands) < _ON_THE_SPOT * rig.rest.stature()
    stands = stands * (not is_on_the_spot) + (0, rig.setting("lift"), 0)
    layers, name = nla_stack.layers_of(rig.object), action_name(rig, motion)
    earlier = [layer.action for layer in layers if not nla_stack.adds(layer)]
    # A lone action is swapped for the new one. In a stack, every layer goes on playing.
    is_stacked = any(nla_stack.is_strip(layer) or nla_stack.adds(layer) for layer in layers)
    if is_stacked:
        nla_stack.check_free(rig.object)
    action = (compat.new_action if is_stacked else compat.assign_new_action)(rig.object, name)
    tracks = key_action(rig, action, movement, stands, motion)
    _keep_swappable(rig, [*earlier, action], nla_stack.keyed_paths(layers))
    if is_stacked:
        nla_stack.add_layer(rig.object, action, from_start=True)
    attach(Layers.of(recipe, [rig.rest], motion, tracks), [Keyed(rig, action, stands)], owned=False)
    frames = float(motion.frames[0]), float(motion.frames[-1])
    return Imported(rig.object.users_collection[0], [rig.object], None, frames, notices)


def _keep_swappable(rig: Rig, latest: list[Any], beneath: set[str]) -> None:
    """Keeps the figure's actions from being purged, and gives them all the same channels.

    Blender leaves an unkeyed channel as it was, so one action's pose would show through another's.
    `beneath` are the paths that its other layers key.
    """
    actions = list(dict.fromkeys(action for action in actions_of(rig.object) + latest if action))
    remember_actions(rig.object, actions)
    keyed = {
        action: {(c.data_path, c.array_index): c.group for c in compat.channels(action).fcurves}
        for action in actions
        if stored.is_ours(action)
    }
    every = {channel: group for channels in keyed.values() for channel, group in channels.items()}
    for path in beneath:
        count = len(REST_VALUES.get(path.split(".")[-1], ())) * path.startswith("pose.bones")
        every = {(path, index): None for index in range(count)} | every
    for action, channels in keyed.items():
        parts = set(rig.rest.tree.order)
        untouched = parts - set(hand_edited(rig, action, parts))
        first = np.array(stored.load(action)["frames"][:1])
        write_curves(
            action,
            [
                Curve(path, index, first, np.array([rest[index]]), group.name if group else "")
                for (path, index), group in every.items()
                if (path, index) not in channels and (rest := REST_VALUES.get(path.split(".")[-1]))
            ],
        )
        note_written(rig, action, untouched)
    for bone in rig.object.pose.bones:
        for name, rest in REST_VALUES.items():
            setattr(bone, name, rest)
