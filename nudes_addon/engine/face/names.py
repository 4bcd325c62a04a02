"""What other programs call a face's shape keys and its eye bones."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from .actions import action_of
from .shape_sets import VISEMES, VOWELS, VRM_SHAPES

# All these spellings are in lower case, and have no separators.
_VISEME_SPELLINGS = {name.removeprefix("viseme_").lower(): name for name in VISEMES} | {
    "ih": "viseme_I",
    "oh": "viseme_O",
    "ou": "viseme_U",
}
_VRM_0_SPELLINGS = {
    **dict(zip("aiueo", ("aa", "ih", "ou", "ee", "oh"), strict=True)),
    "joy": "happy",
    "sorrow": "sad",
    "fun": "relaxed",
    "blinkl": "blinkLeft",
    "blinkr": "blinkRight",
}
_VRM_SPELLINGS = {shape.lower(): shape for shape in VRM_SHAPES} | _VRM_0_SPELLINGS
# VRoid also has each emotion for the brows, the eyes and the mouth alone, which are left unused.
_VROID_SPELLINGS = {
    ("mth" if shape in VOWELS else "all") + spelling: shape
    for spelling, shape in _VRM_SPELLINGS.items()
} | {"eyeclose": "blink", "eyeclosel": "blinkLeft", "eyecloser": "blinkRight"}

_SEPARATORS = re.compile("[ ._:|-]")
_VISEME = re.compile(r"(?:viseme|vrc[._]v)[ ._-]?([a-z]+)$", re.IGNORECASE)
_VROID = re.compile(r"fcl_(.+)", re.IGNORECASE)
_LAST_WORD = re.compile(r"(.*[ ._:|-])?(.*)", re.DOTALL)
_MESH_PREFIX = re.compile(r".*[.:|](?![LlRr]$)")
_LEAST_VOWELS = 3  # Fewer keys with names such as "A" are likely to be something else.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SIDES = {"l": "Left", "left": "Left", "r": "Right", "right": "Right"}


def vrm_shape_of(name: str) -> str | None:
    """Returns the shape that either version of VRM has this name for."""
    return _VRM_SPELLINGS.get(_bare(name))


@lru_cache(maxsize=64)  # The sidebar asks at every redraw.
def shapes_of(keys: tuple[str, ...]) -> dict[str, str]:
    """Returns, by the name of each of a mesh's shape keys that stands for one, its shape."""
    found = {key: action for key in keys if (action := action_of(key))}
    others = [key for key in keys if key not in found]
    vowel_prefix = _vowel_prefix(key for key in others if not _VISEME.search(key))
    for key in others:
        shape = _other_shape_of(key, vowel_prefix)
        if shape and shape not in found.values():
            found[key] = shape
    return found


def _other_shape_of(key: str, vowel_prefix: str | None) -> str | None:
    if viseme := _VISEME.search(key):
        return _VISEME_SPELLINGS.get(viseme[1].lower())
    if vroid := _VROID.search(key):
        return _VROID_SPELLINGS.get(_bare(vroid[1]))
    is_like_vowels = vowel_prefix is not None and key.startswith(vowel_prefix)
    if is_like_vowels and (shape := vrm_shape_of(key.removeprefix(vowel_prefix or ""))):
        return shape
    shape = vrm_shape_of(_MESH_PREFIX.sub("", key))
    return None if shape in VOWELS else shape


def _vowel_prefix(keys: Iterable[str]) -> str | None:
    """Returns what comes before the vowels in these keys' names, if they have a set of vowels."""
    vowels = defaultdict(set)
    for key in keys:
        ((prefix, word), *_) = _LAST_WORD.findall(key)
        if (shape := vrm_shape_of(word)) in VOWELS:
            vowels[prefix].add(shape)
    enough = [prefix for prefix, found in vowels.items() if len(found) >= _LEAST_VOWELS]
    return max(enough, key=lambda prefix: len(vowels[prefix]), default=None)


def _bare(name: str) -> str:
    return _SEPARATORS.sub("", name).lower()


def eye_side_of(bone: str) -> str | None:
    """Returns "Left" or "Right" if a bone's name ends in an eye and its side, in either order.

    Such are `mixamorig:LeftEye`, `J_Adj_L_FaceEye`, `MCH-eye.L`, `lEye` and `FACIAL_L_Eye`.
    """
    words = [word.lower() for word in _WORD.findall(bone)]
    ending = {*[word for word in words if word not in ("face", "ball")][-2:]}
    sides = ending - {"eye", "eyeball"}
    return _SIDES.get(sides.pop()) if len(ending) == 2 and len(sides) == 1 else None
