"""The layer for the user's own keys: an active Combine action over a dance that is in strips.

Handlers give each new key its ease keys. Those are ordinary keys, so playing needs no handler.
"""

import atexit

import bpy
from bpy.types import Action, Depsgraph, Object, Scene

from .. import compat, stored
from ..handlers import Handlers, add_handlers, are_added, remove_handlers
from ..rig.rig import FINGER_KEY, PART_KEY
from ..scenes import frame_rate
from ..typed import anim_data, armature_data, has_property, pose_bones, required
from . import nla_stack
from .bone_space import REST_VALUES, bone_path, pose_bone_path
from .ease_keys import ease
from .nla_stack import OWN_KEY, own_action

_EASE_SECONDS = 0.5

# While one of these runs, it holds on to keys that must not be added to or removed.
_KEY_OPERATORS = ("TRANSFORM_OT", "ACTION_OT", "GRAPH_OT", "POSE_OT", "POSELIB_OT")


def add_own_layer(armature: Object) -> Action:
    """Move what the armature plays to strips, under a layer for the user's keys, if it has none."""
    action = own_action(armature)
    if action is None:
        nla_stack.push_down(armature)
        action = compat.assign_new_action(armature, f"{armature.name} own keys")
        anim_data(armature).action_blend_type = "COMBINE"
        stored.save(action, {"eases": {}}, OWN_KEY)
        nla_stack.refresh(armature)
    watch_own_layers()
    return action


def ease_own_keys() -> set[tuple[Object, str]]:
    """Ease the keys in every layer of this kind. Return each armature and data path that change."""
    changed = set()
    length = max(round(_EASE_SECONDS * frame_rate()), 1)
    for armature in _armatures_with_keys():
        paths = ease(required(own_action(armature)), _danced_bones(armature), length)
        if paths:
            keyed = nla_stack.keyed_paths(nla_stack.layers_of(armature))
            nla_stack.put_at_rest(armature, paths - keyed)
            changed |= {(armature, path) for path in paths}
    return changed


def _armatures_with_keys() -> list[Object]:
    actions = ((each, own_action(each)) for each in bpy.data.objects if each.type == "ARMATURE")
    return [
        armature
        for armature, action in actions
        if action and not action.library and nla_stack.curves_in(action)
    ]


def _danced_bones(armature: Object) -> set[str]:
    """Return the data paths of the bones that dance. A key on any other, such as a root, lasts."""
    beneath = [layer for layer in nla_stack.layers_of(armature) if stored.is_ours(layer.action)]
    keyed = {path.rpartition(".")[0] for path in nla_stack.keyed_paths(beneath)}
    bones = armature_data(armature).bones
    tagged = (bone for bone in bones if any(has_property(bone, k) for k in (PART_KEY, FINGER_KEY)))
    return keyed | {pose_bone_path(bone.name) for bone in tagged}


def _has_new_keys(depsgraph: Depsgraph) -> bool:
    """Return whether an action has changed, and the user has let go of its keys."""
    if not depsgraph.id_type_updated("ACTION"):
        return False
    windows = (window for manager in bpy.data.window_managers for window in manager.windows)
    running = (operator for window in windows for operator in window.modal_operators)
    return not any(operator.bl_idname.startswith(_KEY_OPERATORS) for operator in running)


def _after_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    """Ease new keys. That has Blender pose the bones afresh, so an unkeyed pose is put back."""
    if not _has_new_keys(depsgraph):
        return
    posed = [
        (armature, bone, name, getattr(bone, name)[:])
        for armature in _armatures_with_keys()
        for bone in pose_bones(armature)
        for name in REST_VALUES
    ]
    changed = ease_own_keys()
    if not changed:
        return
    depsgraph.update()
    for armature, bone, name, values in posed:
        is_eased = (armature, bone_path(bone.name, name)) in changed
        if not is_eased and getattr(bone, name)[:] != values:
            setattr(bone, name, values)


def _after_frame_change(scene: Scene, depsgraph: Depsgraph) -> None:
    """Ease the keys of a script that goes straight on to another frame."""
    if _has_new_keys(depsgraph):
        ease_own_keys()


def _before_save(*_: object) -> None:
    ease_own_keys()


def _handlers() -> Handlers:
    handlers = bpy.app.handlers
    return [
        (handlers.depsgraph_update_post, _after_edit),
        (handlers.frame_change_post, _after_frame_change),
        (handlers.save_pre, _before_save),
    ]


def watch_own_layers() -> None:
    """Ease keys from now on, if this file has such a layer. Opening another file ends that."""
    if are_added(_handlers()):
        return
    if any(has_property(action, OWN_KEY) for action in bpy.data.actions):
        add_handlers(_handlers())


@atexit.register
def stop_watching() -> None:
    remove_handlers(_handlers())
