"""Puts a motion on a figure that is already in the scene, as a new action."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..body.figure import Figure
from ..motion.between import with_betweens
from ..motion.motion import Motion
from ..motion.refit import matching_parts, refit
from ..problems import Notice, NudesError, listed
from . import compat, stored
from .importing import Imported, add_action, resized_parts
from .keys import Curve, write_curves
from .pose_curves import REST_VALUES
from .rig import SIZE_KEY, Rig

_ACTIONS_KEY = "nudes_actions"


def build_onto(motion: Motion, rig: Rig) -> Imported:
    """The dance starts from where the figure stands."""
    groups = motion.figure.groups
    group = max(groups, key=lambda parts: len(matching_parts(motion, parts, rig.rest)))
    movement = motion.only(group)
    matches = matching_parts(movement, list(range(len(group))), rig.rest)
    if rig.rest.root not in matches or 2 * len(matches) < min(len(group), len(rig.rest.tree.order)):
        raise NudesError(
            f"no figure in the script has the parts or the humanoid roles of {rig.object.name!r}",
            motion.source,
        )
    notices = list(motion.notices)
    if others := [motion.figure.only(parts)[0].title for parts in groups if parts is not group]:
        left_out = f"only {movement.figure.title!r} is imported, and not {listed(others)}"
        notices.append(Notice(left_out, motion.source))
    same = _same_build(movement.figure, rig.rest.figure)
    grown = np.flatnonzero(resized_parts(movement.figure.tree(matches[rig.rest.root]), movement))
    if not (same and set(grown) <= set(rig.bones(SIZE_KEY))):
        movement = refit(movement, rig.rest, matches)
        if len(grown):
            notices.append(Notice(f"{rig.object.name!r} keeps its own sizes", motion.source))
    movement = with_betweens(replace(movement, figure=rig.rest.figure), rig.rest.tree)
    earlier = rig.object.animation_data and rig.object.animation_data.action
    x, _, z = movement.centres[0, rig.rest.root]
    action = add_action(rig, movement, np.array([x, rig.setting("lift"), z]), motion)
    _keep_swappable(rig, [earlier, action])
    frames = float(motion.frames[0]), float(motion.frames[-1])
    return Imported(rig.object.users_collection[0], [rig.object], None, frames, notices)


def _same_build(first: Figure, second: Figure) -> bool:
    return (
        first.parts == second.parts
        and [joint.parts for joint in first.joints] == [joint.parts for joint in second.joints]
        and np.allclose(first.semi_axes, second.semi_axes)
        and np.allclose(first.offsets, second.offsets)
    )


def actions_of(armature: Any) -> list[Any]:
    """All that imports have given the figure."""
    return [action for action in armature.get(_ACTIONS_KEY, {}).values() if action]


def remember_actions(armature: Any, actions: list[Any]) -> None:
    armature[_ACTIONS_KEY] = {str(number): action for number, action in enumerate(actions)}


def _keep_swappable(rig: Rig, latest: list[Any]) -> None:
    """Keeps the figure's actions from being purged, and gives them all the same channels.

    Blender leaves an unkeyed channel as it was, so one action's pose would show through another's.
    """
    actions = list(dict.fromkeys(action for action in actions_of(rig.object) + latest if action))
    remember_actions(rig.object, actions)
    keyed = {
        action: {(c.data_path, c.array_index): c.group for c in compat.channels(action).fcurves}
        for action in actions
        if stored.is_ours(action)
    }
    every = {channel: group for channels in keyed.values() for channel, group in channels.items()}
    for action, channels in keyed.items():
        first = np.array(stored.load(action)["frames"][:1])
        write_curves(
            action,
            [
                Curve(path, index, first, np.array([rest[index]]), group.name if group else "")
                for (path, index), group in every.items()
                if (path, index) not in channels and (rest := REST_VALUES.get(path.split(".")[-1]))
            ],
        )
    for bone in rig.object.pose.bones:
        for name, rest in REST_VALUES.items():
            setattr(bone, name, rest)
