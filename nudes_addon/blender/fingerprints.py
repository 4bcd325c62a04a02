"""Tells whether a mesh, a material or some keys are still as the add-on made them.

When the add-on makes something, it notes a fingerprint on it: a digest of each of its aspects,
under a label such as "the UV map 'UVMap'". An aspect whose digest differs later, or that has come
or gone, is the user's work. Nothing replaces that work unless the caller may `overwrite`.
"""

import zlib
from collections.abc import Iterable

import numpy as np
from bpy.types import ID, Object

from ..problems import HandEditedError
from . import stored
from .rig.build_property import build_targets
from .typed import Animatable, has_property

Fingerprint = dict[str, int]  # the digest of each aspect, by its label

_FINGERPRINT_KEY = "nudes_fingerprint"
_MOST_NAMED = 5  # The pieces of work that one message names; it counts the rest.


def digest(*facts: object) -> int:
    """Return a CRC-32 of arrays, bytes, and plain values whose `repr` is always the same."""
    checksum = 0
    for fact in facts:
        checksum = zlib.crc32(_as_bytes(fact), checksum)
    return checksum


def _as_bytes(fact: object) -> bytes:
    if isinstance(fact, np.ndarray):
        return fact.tobytes()
    if isinstance(fact, bytes):
        return fact
    return repr(fact).encode()


def noted(owner: ID) -> Fingerprint:
    """Return the fingerprint that is stored on a data-block.

    It is empty for what an earlier release made. Callers compare that with what they would make.
    """
    if not has_property(owner, _FINGERPRINT_KEY):
        return {}
    return dict(stored.load(owner, _FINGERPRINT_KEY)["made"])


def note(owner: ID, fingerprint: Fingerprint) -> None:
    """Store a fingerprint on a data-block, in place of any earlier one."""
    stored.save(owner, {"made": fingerprint}, _FINGERPRINT_KEY)


def changed(made: Fingerprint, now: Fingerprint) -> list[str]:
    """Return the labels of the aspects that are no longer as they were made."""
    return [label for label in made | now if made.get(label) != now.get(label)]


def protect(work: Iterable[str], overwrite: bool) -> None:
    """Raise a HandEditedError that names these pieces of the user's work, unless `overwrite`."""
    pieces = list(dict.fromkeys(work))
    if not pieces or overwrite:
        return
    if len(pieces) > _MOST_NAMED:
        pieces[_MOST_NAMED:] = [f"{len(pieces) - _MOST_NAMED} more"]
    *leading, last = pieces
    names = f"{', '.join(leading)} and {last}" if leading else last
    raise HandEditedError(f"this would replace your work on {names}")


def additions_to(skin: Object) -> list[str]:
    """Name what the user has put on an object of a skin, and would lose if it were removed."""
    has_only_our_modifier = [modifier.type for modifier in skin.modifiers] == ["ARMATURE"]
    additions = {
        "modifiers": skin.modifiers and not has_only_our_modifier,
        "constraints": skin.constraints,
        "keys": is_keyed(skin),
        "children": skin.children,
        "custom properties": own_properties(skin),
    }
    return [f"the {kind} of {skin.name!r}" for kind, is_there in additions.items() if is_there]


def is_keyed(owner: Animatable) -> bool:
    """Return whether it has an action, NLA tracks, or a driver that a keyed build did not add."""
    animation = owner.animation_data
    if not animation:
        return False
    user_drivers = [curve for curve in animation.drivers if not build_targets(curve)]
    return bool(animation.action or animation.nla_tracks or user_drivers)


def own_properties(owner: ID) -> list[str]:
    """Return the names of the custom properties that are neither ours nor an add-on's settings."""
    registered = owner.bl_rna.properties
    names = owner.keys()
    return [name for name in names if not name.startswith("nudes") and name not in registered]
