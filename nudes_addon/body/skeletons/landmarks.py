"""Joints of any skeleton that play no role, but show how a hand, a foot or the head lies."""

import re

from ...geometry.arrays import length
from .bone_map import Skeleton

_DIGITS = {
    "thumb": re.compile(r"thumb|finger0", re.IGNORECASE),
    "index": re.compile(r"index|finger1\b", re.IGNORECASE),
    "middle": re.compile(r"mid|finger2\b", re.IGNORECASE),
    "ring": re.compile(r"ring|finger3\b", re.IGNORECASE),
    "little": re.compile(r"pinky|little|finger4\b", re.IGNORECASE),
}
_IN_THE_PALM = re.compile(r"meta|carpal|palm|inhand", re.IGNORECASE)
_EYE = re.compile(r"eye(?!.?(lid|brow|lash))", re.IGNORECASE)
_SNOUT = re.compile(r"jaw|chin|nose|mouth", re.IGNORECASE)
_APART = 0.02  # of the forearm's length: joints that are nearer are at one place


def find_landmarks(skeleton: Skeleton, roles: dict[str, int]) -> dict[str, int]:
    """The numbers of those that it has.

    The head has its `crown`, an `eye` and the `other eye`, and a `jaw` or the like on its middle
    line. The others have `l` or `r` in front. They are the `ball` of the foot, the root of the
    `thumb` and the `thumb tip`, a `knuckle` on the hand's middle line, and the knuckles that are
    nearest to the thumb and furthest from it, which go by `index` and `little`.
    """
    found = _of_head(skeleton, roles["head"])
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


def _of_head(skeleton: Skeleton, head: int) -> dict[str, int]:
    def named(word: re.Pattern[str]) -> list[int]:
        """Without those that hang on another such, as an end site does."""
        bones = [bone for bone in skeleton.descendants(head) if word.search(skeleton.names[bone])]
        return [bone for bone in bones if skeleton.parents[bone] not in bones]

    eyes, snouts = named(_EYE), named(_SNOUT)
    others = [bone for bone in skeleton.children(head) if bone not in eyes + snouts]
    found = {"crown": others[0]} if len(others) == 1 else {}
    if len(eyes) == 2:
        found |= {"eye": eyes[0], "other eye": eyes[1]}
    return found | ({"jaw": snouts[0]} if snouts else {})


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
        found["thumb tip"] = thumb[-1]
    if away:
        found["knuckle"] = found.get("middle", found.get("index", away[0]))
    fingers = [found.pop(digit) for digit in list(_DIGITS)[1:] if digit in found]
    return found | ({"index": fingers[0], "little": fingers[-1]} if len(fingers) > 1 else {})
