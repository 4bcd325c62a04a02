"""A face's minimal actions, named as ARKit's blend shapes are. Left is the face's own."""

import re
from collections.abc import Mapping

import numpy as np

from ...geometry.arrays import Floats

SIDES = ("Left", "Right")
_PAIRED = (
    *("eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide"),
    *("browDown", "browOuterUp", "cheekSquint", "noseSneer", "jaw", "mouth", "mouthSmile"),
    *("mouthFrown", "mouthDimple", "mouthStretch", "mouthPress", "mouthLowerDown", "mouthUpperUp"),
)
_SINGLE = (
    *("browInnerUp", "cheekPuff", "jawForward", "jawOpen", "mouthClose", "mouthFunnel"),
    *("mouthPucker", "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper"),
    "tongueOut",
)
ACTIONS = tuple(sorted((*_SINGLE, *(name + side for name in _PAIRED for side in SIDES))))

# The names that stand for one action, or for that of both sides.
MEANINGS = {name: (name,) for name in ACTIONS} | {
    name: tuple(name + side for side in SIDES) for name in _PAIRED if name not in ("jaw", "mouth")
}
_ENDING = re.compile(f"({'|'.join(ACTIONS)})$", re.IGNORECASE | re.ASCII)
_INITIAL = re.compile("[ ._-]([LlRr])$")
_BY_LOWER_CASE = {name.lower(): name for name in ACTIONS}


def action_of(key: str) -> str | None:
    """The action that a shape key's name ends in, however an exporter has spelled it."""
    spelled_out = _INITIAL.sub(lambda side: SIDES[side[1] in "Rr"], key)
    found = _ENDING.search(re.sub("[ ._-]", "", spelled_out))
    return _BY_LOWER_CASE[found[1].lower()] if found else None


def columns(*names: str) -> list[int]:
    return [ACTIONS.index(action) for name in names for action in MEANINGS[name]]


def row_of(weights: Mapping[str, float]) -> Floats:
    return np.array([weights.get(action, 0.0) for action in ACTIONS])
