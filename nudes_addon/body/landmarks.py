"""Joints of any skeleton that play no role, but show how a hand, a foot or the head lies."""

import re

from ..geometry.arrays import length
from .bone_map import Skeleton

_DIGITS = {
    "thumb": re.compile(r"thumb|finger0", re.IGNORECASE),
    "index": re.compile(r"index|finger1\b", re.IGNORECASE),
    "middle": re.compile(r"mid|finger2\b", re.IGNORECASE),
    "little": re.compile(r"pinky|little|finger4\b", re.IGNORECASE),
}
_IN_THE_PALM = re.compile(r"meta|carpal|palm|inhand", re.IGNORECASE)
_APART = 0.02  # of the forearm's length: joints that are nearer are at one place


def find_landmarks(skeleton: Skeleton, roles: dict[str, int]) -> dict[str, int]:
    """The numbers of those that it has.

    They are the `crown` of the head and, with `l` or `r` in front, the `ball` of the foot, the root
    of the `thumb`, the knuckles of the `index` and the `little` finger, and a `knuckle` on the
    hand's middle line.
    """
    found = _only_child(skeleton, roles["head"], "crown")
    for side in "lr":
        found |= _only_child(skeleton, roles[f"{side}foot"], f"{side}ball")
        if f"{side}toes" in roles:
            found[f"{side}ball"] = roles[f"{side}toes"]
        hand = _of_hand(skeleton, roles[f"{side}larm"], roles[f"{side}hand"])
        found |= {side + name: bone for name, bone in hand.items()}
    return found


def _only_child(skeleton: Skeleton, bone: int, landmark: str) -> dict[str, int]:
    children = skeleton.children(bone)
    return {landmark: children[0]} if len(children) == 1 else {}


def _of_hand(skeleton: Skeleton, forearm: int, hand: int) -> dict[str, int]:
    heads, names = skeleton.heads, skeleton.names
    below = skeleton.descendants(hand)
    nearest = _APART * length(heads[hand] - heads[forearm])
    away = [bone for bone in below if length(heads[bone] - heads[hand]) > nearest]
    found = {}
    for digit, word in _DIGITS.items():
        named = (bone for bone in below if word.search(names[bone]))
        if own := [bone for bone in named if not _IN_THE_PALM.search(names[bone])]:
            found[digit] = own[0]
    if "thumb" in found:
        thumb = [found["thumb"], *skeleton.descendants(found["thumb"])]
        away = [bone for bone in away if bone not in thumb]
    if away:
        found["knuckle"] = found.get("middle", found.get("index", away[0]))
    found.pop("middle", None)
    return found
