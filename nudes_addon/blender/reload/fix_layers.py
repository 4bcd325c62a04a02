"""Keeps track of the layers that hold the collision fix which an import asked for.

Such a fix belongs to the source, so `collisions.import_fix` makes it again when the dance changes.
This module records which layers those are, and which dance they were made for.
"""

import bpy

from .. import stored
from ..animation import nla_stack
from ..animation.key_updates import digest_of
from ..animation.written_keys import Rewrite
from ..sources.source import Source, actions_of, digest, remember_actions
from ..typed import has_property

_FIX_KEY = "nudes_import_fix"  # This marks the action that holds a fix.
_RECORD_KEY = "nudes_fixed"  # On a source's action, this holds what `record_fix` stores.


def fix_layers(armature: bpy.types.Object) -> list[nla_stack.Layer]:
    """Return the layers of an import's fix that play on a dancer or on a piece of scenery."""
    source = Source.of(armature)
    if source:
        layers = nla_stack.layers_with(armature, source.action)
    else:
        layers = nla_stack.layers_of(armature)
    return [layer for layer in layers if has_property(layer.action, _FIX_KEY)]


def is_unedited_fix(action: bpy.types.Action) -> bool:
    """Return whether the action holds an import's fix, and none of the user's own keys."""
    return has_property(action, _FIX_KEY) and not Rewrite.of(action, ()).edited


def add_fix(armature: bpy.types.Object, action: bpy.types.Action) -> None:
    """Play an action, whose keys a `Rewrite` has written, as the import's fix."""
    action[_FIX_KEY] = True
    nla_stack.add_layer(armature, action, is_change=True)
    remember_actions(armature, [*actions_of(armature), action])


def remove_fix(armature: bpy.types.Object) -> None:
    """Remove the import's fix. F-curves that were keyed by hand in it stay, as the user's layer."""
    for action in {layer.action for layer in fix_layers(armature)}:
        remember_actions(armature, [each for each in actions_of(armature) if each != action])
        emptying = Rewrite.of(action, ())
        if emptying.edited:
            del action[_FIX_KEY]
            emptying.sparing_edits().carry_out(armature, action)
            nla_stack.fit_strips(armature, action)
        else:
            nla_stack.remove_layers(armature, action)


def record_fix(members: list[Source]) -> None:
    """Record that these members' collisions are fixed for the dance that they play at present."""
    dance = _dance_digest(members)
    for member in members:
        record = {"dance": dance, "has_layer": bool(fix_layers(member.armature))}
        stored.save(member.action, record, _RECORD_KEY)


def members_to_fix(company: list[Source]) -> list[Source]:
    """Return the members whose collisions are kept fixed, which is none unless the import asked.

    A newcomer is among them. A member whose fix the user has muted or unlinked is not.
    """
    members = [member for member in company if not _is_switched_off(member)]
    return members if any(map(_has_record, members)) else []


def is_fix_stale(members: list[Source]) -> bool:
    """Return whether the dance of these members has changed since their fix was made."""
    dance = _dance_digest(members)
    return not all(
        _has_record(member) and stored.load(member.action, _RECORD_KEY)["dance"] == dance
        for member in members
    )


def _has_record(member: Source) -> bool:
    return has_property(member.action, _RECORD_KEY)


def _is_switched_off(member: Source) -> bool:
    had_layer = _has_record(member) and stored.load(member.action, _RECORD_KEY)["has_layer"]
    return bool(had_layer) and not fix_layers(member.armature)


def ignored_layers(armature: bpy.types.Object) -> list[nla_stack.Layer]:
    """Return the layers that a new fix takes no account of: the old fix, and the user's own."""
    return [*fix_layers(armature), *nla_stack.user_layers(armature)]


def _dance_digest(members: list[Source]) -> str:
    """Return a digest of all the keyframes that a fix of these members depends on."""
    digests = []
    for member in members:
        ignored = ignored_layers(member.armature)
        for layer in nla_stack.layers_of(member.armature):
            if layer in ignored:
                continue
            # Each path is included, because two bones may swap their keyframes.
            fcurves = nla_stack.curves_in(layer.action)
            digests.append([(fcurve.data_path, digest_of([fcurve])) for fcurve in fcurves])
    return digest(repr(digests))
