"""A face's minimal actions, which are ARKit's 52 blend shapes. Left is the face's own left.

An action here is one movement of the face, with a weight from 0 to 1. It is no Blender Action.
"""

import re
from collections.abc import Mapping

import numpy as np

from ...geometry.arrays import Floats

SIDES = ("Left", "Right")
# Each of these is two actions, one for each side of the face.
_BILATERAL = (
    "browDown",
    "browOuterUp",
    "cheekSquint",
    "eyeBlink",
    "eyeLookDown",
    "eyeLookIn",
    "eyeLookOut",
    "eyeLookUp",
    "eyeSquint",
    "eyeWide",
    "mouthDimple",
    "mouthFrown",
    "mouthLowerDown",
    "mouthPress",
    "mouthSmile",
    "mouthStretch",
    "mouthUpperUp",
    "noseSneer",
)
# Each of these is two opposite actions, which move it to the left and to the right.
_SIDEWAYS = ("jaw", "mouth")
_CENTRAL = (
    "browInnerUp",
    "cheekPuff",
    "jawForward",
    "jawOpen",
    "mouthClose",
    "mouthFunnel",
    "mouthPucker",
    "mouthRollLower",
    "mouthRollUpper",
    "mouthShrugLower",
    "mouthShrugUpper",
    "tongueOut",
)
_SIDED = [name + side for name in _BILATERAL + _SIDEWAYS for side in SIDES]
ACTIONS = tuple(sorted([*_CENTRAL, *_SIDED]))  # This is the order of every array of weights.

# The actions that each name stands for: itself, or both sides if it is bilateral and has no side.
ACTIONS_BY_NAME: dict[str, tuple[str, ...]] = {action: (action,) for action in ACTIONS}
ACTIONS_BY_NAME |= {name: tuple(name + side for side in SIDES) for name in _BILATERAL}

_SEPARATOR = re.compile("[ ._-]")
_SIDE_SUFFIX = re.compile("[ ._-]([LlRr])$")
_ACTION_SUFFIX = re.compile(f"({'|'.join(ACTIONS)})$", re.IGNORECASE | re.ASCII)
_BY_LOWER_CASE = {action.lower(): action for action in ACTIONS}


def action_of(key: str) -> str | None:
    """Returns the action that a shape key's name ends in, however an exporter has spelled it.

    For example, "blendShape1.eye_blink_L" gives "eyeBlinkLeft".
    """
    with_side = _SIDE_SUFFIX.sub(lambda found: "Right" if found[1] in "Rr" else "Left", key)
    found = _ACTION_SUFFIX.search(_SEPARATOR.sub("", with_side))
    return _BY_LOWER_CASE[found[1].lower()] if found else None


def columns(*names: str) -> list[int]:
    """Returns the indices in ACTIONS of all the actions that these names stand for."""
    return [ACTIONS.index(action) for name in names for action in ACTIONS_BY_NAME[name]]


def weight_vector(weights: Mapping[str, float]) -> Floats:
    """Returns these weights in the order of ACTIONS, with 0 for an action that has none."""
    return np.array([weights.get(action, 0.0) for action in ACTIONS])
