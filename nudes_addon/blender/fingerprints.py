"""Answers "is this still as we made it?" for meshes, materials and keys.

When the product makes something, it notes a fingerprint on it: a digest of each of its aspects,
by a label such as "the UV map 'UVMap'". An aspect whose digest now differs, or that has come or
gone, is the user's work. Nothing replaces that work unless the caller may `overwrite`.
"""

import zlib
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..problems import HandEditedError
from . import stored
from .rig.build_property import build_targets

Fingerprint = dict[str, int]

_KEY = "nudes_fingerprint"
_MOST_NAMED = 5  # pieces of work, in one message


def digest(*facts: Any) -> int:
    """Of arrays, bytes, and plain values that print the same each time."""
    total = 0
    for fact in facts:
        data = fact.tobytes() if isinstance(fact, np.ndarray) else fact
        total = zlib.crc32(data if isinstance(data, bytes) else repr(data).encode(), total)
    return total


def noted(owner: Any) -> Fingerprint:
    """It is empty for what an earlier release made, which is compared with what would be made."""
    return dict(stored.load(owner, _KEY)["made"]) if _KEY in owner else {}


def note(owner: bpy.types.ID, fingerprint: Fingerprint) -> None:
    stored.save(owner, {"made": fingerprint}, _KEY)


def changed(made: Fingerprint, now: Fingerprint) -> list[str]:
    """The labels of the aspects that are no longer as they were made."""
    return [label for label in made | now if made.get(label) != now.get(label)]


def protect(work: Iterable[str], overwrite: bool) -> None:
    """Refuses a change that would lose these pieces of the user's work, and names them."""
    pieces = list(dict.fromkeys(work))
    if not pieces or overwrite:
        return
    if len(pieces) > _MOST_NAMED:
        pieces[_MOST_NAMED:] = [f"{len(pieces) - _MOST_NAMED} more"]
    *most, last = pieces
    names = f"{', '.join(most)} and {last}" if most else last
    raise HandEditedError(f"this would replace your work on {names}")


def additions_to(thing: bpy.types.Object) -> list[str]:
    """What the user has put on an object of a skin, and would lose if that were removed."""
    is_bound = [each.type == "ARMATURE" for each in thing.modifiers] == [True]
    found = {
        "modifiers": thing.modifiers and not is_bound,
        "constraints": thing.constraints,
        "keys": is_keyed(thing),
        "children": thing.children,
        "custom properties": own_properties(thing),
    }
    return [f"the {what} of {thing.name!r}" for what, is_there in found.items() if is_there]


def is_keyed(owner: Any) -> bool:
    """Whether it has an action, strips, or a driver other than those that a keyed build adds."""
    animation = owner.animation_data
    if not animation:
        return False
    drivers = [curve for curve in animation.drivers if not build_targets(curve)]
    return bool(animation.action or animation.nla_tracks or drivers)


def own_properties(owner: bpy.types.ID) -> list[str]:
    """The names of the custom properties that are neither ours nor an add-on's settings."""
    known = owner.bl_rna.properties
    return [key for key in owner.keys() if not key.startswith("nudes") and key not in known]  # noqa: SIM118
