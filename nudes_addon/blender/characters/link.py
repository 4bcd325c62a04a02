"""Keeps a retargeted character true to the figure that it follows."""

import bpy
from bpy.types import Action, Object

from ...problems import HandEditedError, Notice
from ..animation import nla_stack
from .characters import RETARGETED_KEY
from .retarget import retarget

_LEADER_KEY = "nudes_leader"  # On a retargeted action. It holds the armature that is followed,
_TOUCHES_KEY = "nudes_touches"  # and this holds whether its touches are kept.
_FOLLOWED_KEY = "nudes_followed"  # Whether it was made unasked, after a change to its leader.


def retarget_and_link(source: Object, target: Object, touches: bool, overwrite: bool) -> Action:
    action = retarget(source, target, touches, overwrite)
    action[_LEADER_KEY] = source
    action[_TOUCHES_KEY] = touches
    action[_FOLLOWED_KEY] = False
    return action


def leader_of(character: Object) -> Object | None:
    """Return the armature in a scene whose movement the character was last given."""
    layer = nla_stack.marked_layer(character, RETARGETED_KEY)
    leader = layer.action.get(_LEADER_KEY) if layer else None
    return leader if leader and leader.users_scene else None


def refresh_followers(leaders: list[Object]) -> list[Notice]:
    """Retarget each character that follows one of these again. Keys edited by hand are kept."""
    notices = []
    for character in [each for each in bpy.data.objects if each.type == "ARMATURE"]:
        leader = leader_of(character)
        layer = nla_stack.marked_layer(character, RETARGETED_KEY)
        if leader is None or layer is None or leader not in leaders:
            continue
        earlier = layer.action
        try:
            touches = bool(earlier[_TOUCHES_KEY])
            retarget_and_link(leader, character, touches, overwrite=False)[_FOLLOWED_KEY] = True
        except HandEditedError as error:
            message = f"{character.name!r} has not followed, as {error.message}; press Retarget"
            notices.append(Notice(message))
        else:
            # Only those that the user asked for are kept, or many would soon pile up.
            if earlier.get(_FOLLOWED_KEY):
                bpy.data.actions.remove(earlier)
    return notices
