"""The layer in which the user keys over a dance."""

from typing import TYPE_CHECKING

from ..arguments import rig_of

if TYPE_CHECKING:
    import bpy


def add_key_layer(figure: "bpy.types.Object") -> "bpy.types.Action":
    """Puts what the figure does in NLA strips, under a layer whose keys ease in and out.

    It returns that layer's action. A figure that has such a layer keeps it.
    """
    armature = rig_of(figure).object
    from ...blender.animation.nla_stack import check_can_add_layer
    from ...blender.animation.own_layer import add_own_layer

    check_can_add_layer(armature)
    return add_own_layer(armature)
