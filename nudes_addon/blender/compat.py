"""Everything that differs between Blender 4.3, 4.5 and 5.

The largest difference is in actions. From 4.4 an action has slots, and keeps the F-curves of each
slot in a channelbag. Before that, the action holds its F-curves itself. The annotations name the
types of 4.5.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import ID, Action, AnimData, NlaStrip

from .typed import Animatable, ensure_anim_data, required

_SLOT_NAME = "NUDES"  # Every action uses the same name, so that actions swap cleanly.
_HAS_SLOTS = bpy.app.version >= (4, 4)


def path_options(*options: str) -> set[Any]:
    """Return the options for a path property that may begin with //, as 4.5 needs declared."""
    if bpy.app.version >= (4, 5):
        return {*options, "PATH_SUPPORTS_BLEND_RELATIVE"}
    return set(options)


def new_action(owner: ID, name: str) -> Action:
    """Create an empty action that suits the owner's type, without assigning it."""
    action = bpy.data.actions.new(name)
    if _HAS_SLOTS:
        slot = action.slots.new(owner.id_type, _SLOT_NAME)
        strip = action.layers.new("Layer").strips.new(type="KEYFRAME")
        cast("bpy.types.ActionKeyframeStrip", strip).channelbags.new(slot)
    return action


def play(holder: AnimData | NlaStrip, action: Action) -> None:
    """Assign an action that `new_action` made, together with its one slot."""
    holder.action = action
    if _HAS_SLOTS:
        holder.action_slot = action.slots[0]


def assign_new_action(owner: ID, name: str) -> Action:
    """Create an empty action, and make it the owner's active action at full influence."""
    action = new_action(owner, name)
    animation = ensure_anim_data(owner)
    play(animation, action)
    animation.action_extrapolation = "HOLD"
    animation.action_blend_type = "REPLACE"
    animation.action_influence = 1.0
    return action


def find_channels(action: Action) -> bpy.types.ActionChannelbag | None:
    """Return what holds an action's `fcurves` and `groups`, or None if it has no channelbag.

    Of several channelbags, this is the one with the most F-curves on bones.
    """
    if not _HAS_SLOTS:
        return cast("bpy.types.ActionChannelbag", action)
    return max(_channelbags(action), key=_count_bone_curves, default=None)


def channels(action: Action) -> bpy.types.ActionChannelbag:
    """Do as `find_channels` does, for an action that has keys or that `new_action` made."""
    return required(find_channels(action))


def _channelbags(action: Action) -> list[bpy.types.ActionChannelbag]:
    bags: list[bpy.types.ActionChannelbag] = []
    for layer in action.layers:
        for strip in layer.strips:
            bags.extend(cast("bpy.types.ActionKeyframeStrip", strip).channelbags)
    return bags


def _count_bone_curves(bag: bpy.types.ActionChannelbag) -> int:
    return sum(curve.data_path.startswith("pose.bones") for curve in bag.fcurves)


def swap_action(holder: AnimData | NlaStrip, action: Action) -> None:
    """Replace the holder's action with a copy of it, and keep to the same slot."""
    if holder.action == action:
        return
    slot = holder.action_slot if _HAS_SLOTS else None
    identifier = slot.identifier if slot else ""
    holder.action = action
    if identifier:
        holder.action_slot = action.slots[identifier]


def copy_slot(source: AnimData | NlaStrip, target: AnimData | NlaStrip) -> None:
    """Give the target the source's slot. Both must play the same action."""
    if _HAS_SLOTS:
        target.action_slot = source.action_slot


def fcurves_of(owner: Animatable) -> bpy.types.ActionChannelbagFCurves | tuple[()]:
    """Return the F-curves of the active action that play on this data-block, if there are any.

    The action may hold the F-curves of other data-blocks too, in other slots.
    """
    animation = owner.animation_data
    if not (animation and animation.action):
        return ()
    if not _HAS_SLOTS:
        return channels(animation.action).fcurves
    for bag in _channelbags(animation.action):
        if bag.slot == animation.action_slot:
            return bag.fcurves
    return ()


def shares_curves(owner: Animatable) -> bool:
    """Return whether another data-block plays the very same F-curves as this one."""
    animation = owner.animation_data
    if not (animation and animation.action):
        return False
    if not _HAS_SLOTS:
        return has_other_users(animation.action)
    slot = animation.action_slot
    return slot is not None and len(slot.users()) > 1


def has_other_users(action: Action) -> bool:
    """Return whether an action has more than one user, not counting a fake user."""
    fake_users = 1 if action.use_fake_user else 0
    return action.users > 1 + fake_users


def node_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    """Return the owner's node tree, which starts as one shader linked to an output."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return required(owner.node_tree)


def set_output_format(settings: bpy.types.ImageFormatSettings, file_format: str) -> None:
    """Set a file format, and first the media type, by which Blender 5 limits the choice."""
    if hasattr(settings, "media_type"):
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = cast("Any", file_format)


def strips(editor: bpy.types.SequenceEditor) -> bpy.types.StripsTopLevel:
    """Return a sequence editor's strips, which are called sequences before 4.4."""
    return editor.strips if _HAS_SLOTS else editor.sequences


def render_path(path: Path) -> str:
    """Escape a path for `render.filepath`, where from 4.5 a single brace opens a variable."""
    if bpy.app.version < (4, 5):
        return str(path)
    return str(path).replace("{", "{{").replace("}", "}}")
