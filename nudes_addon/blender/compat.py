"""All that differs between Blender 4.3, 4.5 and 5."""

from pathlib import Path
from typing import Any

import bpy

_SLOT_NAME = "NUDES"  # the same in every action, so that actions swap cleanly
_HAS_SLOTS = bpy.app.version >= (4, 4)


def path_options(*options: str) -> set[Any]:
    """For a property whose path may begin with //, which from 4.5 has to be declared."""
    return {*options, *["PATH_SUPPORTS_BLEND_RELATIVE"] * (bpy.app.version >= (4, 5))}


def new_action(owner: Any, name: str) -> bpy.types.Action:
    """An empty action that suits the owner, but that nothing plays yet."""
    action = bpy.data.actions.new(name)
    if _HAS_SLOTS:
        slot = action.slots.new(owner.id_type, _SLOT_NAME)
        strip: Any = action.layers.new("Layer").strips.new(type="KEYFRAME")
        strip.channelbags.new(slot)
    return action


def play(holder: Any, action: Any) -> None:
    """Has an object's animation data, or a strip, play an action that `new_action` made."""
    holder.action = action
    if _HAS_SLOTS:
        holder.action_slot = action.slots[0]


def assign_new_action(owner: Any, name: str) -> bpy.types.Action:
    action = new_action(owner, name)
    animation = owner.animation_data_create()
    play(animation, action)
    animation.action_extrapolation, animation.action_blend_type = "HOLD", "REPLACE"
    animation.action_influence = 1.0
    return action


def channels(action: Any) -> Any:
    """What holds the `fcurves` and `groups` of an action; of several, the one that moves bones."""
    if not _HAS_SLOTS:
        return action
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return max(bags, key=_bone_curves, default=None)


def _bone_curves(bag: Any) -> int:
    return sum(curve.data_path.startswith("pose.bones") for curve in bag.fcurves)


def swap_action(holder: Any, action: Any) -> None:
    """Has an object's animation data, or a strip, play a copy of its action in the same slot."""
    if holder.action == action:
        return
    slot = _HAS_SLOTS and holder.action_slot and holder.action_slot.identifier
    holder.action = action
    if slot:
        holder.action_slot = action.slots[slot]


def copy_slot(source: Any, target: Any) -> None:
    """Between two that play the same action."""
    if _HAS_SLOTS:
        target.action_slot = source.action_slot


def node_tree(owner: Any) -> Any:
    """A material's or world's nodes, which start as a shader linked to an output."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def set_output_format(settings: Any, file_format: str) -> None:
    if hasattr(settings, "media_type"):
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = file_format


def strips(editor: Any) -> Any:
    """A sequence editor's."""
    return editor.strips if _HAS_SLOTS else editor.sequences


def fcurves_of(owner: Any) -> Any:
    """The curves that play on a data-block, whose action may hold others' too; or none."""
    animation = owner.animation_data
    if not (animation and animation.action):
        return ()
    if not _HAS_SLOTS:
        return animation.action.fcurves
    strips = (strip for layer in animation.action.layers for strip in layer.strips)
    bags = (bag for strip in strips for bag in strip.channelbags)
    return next((bag.fcurves for bag in bags if bag.slot == animation.action_slot), ())


def shares_curves(owner: Any) -> bool:
    """Whether another data-block plays the very curves that this one does."""
    animation = owner.animation_data
    if not (animation and animation.action):
        return False
    if _HAS_SLOTS:
        return bool(animation.action_slot) and len(animation.action_slot.users()) > 1
    return bool(animation.action.users > 1 + animation.action.use_fake_user)


def render_path(path: Path) -> str:
    """For `render.filepath`, in which from 4.5 a brace opens a variable unless it is doubled."""
    if bpy.app.version < (4, 5):
        return str(path)
    return str(path).replace("{", "{{").replace("}", "}}")
