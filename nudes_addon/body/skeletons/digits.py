"""Finds the fingers of any skeleton, and the bones that only share out a limb's twist."""

import re

from ...geometry.arrays import Floats
from ..fingers import DIGITS
from .bone_map import Skeleton

_DIGIT_WORDS = (
    re.compile(r"thumb|finger0"),
    re.compile(r"index|point|finger1"),
    re.compile(r"mid|finger2"),
    re.compile(r"ring|finger3"),
    re.compile(r"pink|little|small|finger4"),
)
# A bone of the palm, an end that only marks a tip, or part of a control rig's mechanism.
_NO_LINK = re.compile(r"carpal|palm|leaf|(?<![a-z])(?:end|tip|ik)|nub|master|^(?:org|mch|def|vis)-")
_SPARE_CONTROL = re.compile(r"\.\d{3}$")
_TWIST = re.compile(r"twist|roll", re.IGNORECASE)
_JOINTS = 3


def find_digits(skeleton: Skeleton, hand: int, thumbward: Floats | None) -> dict[int, list[int]]:
    """Returns, by its number in DIGITS, the bones of each digit from the knuckle out.

    Digits with no telling names are taken in their order across the hand, if `thumbward` is given.
    """
    bones = [each for each in skeleton.descendants(hand) if _is_link(skeleton.names[each])]
    named = {
        digit: [bone for bone in bones if words.search(skeleton.names[bone].lower())]
        for digit, words in enumerate(_DIGIT_WORDS)
    }
    if any(named.values()) or thumbward is None:
        return {digit: chain[:_JOINTS] for digit, chain in named.items() if chain}
    chains = [[bone, *skeleton.descendants(bone)] for bone in skeleton.children(hand)]
    chains = [chain[:_JOINTS] for chain in chains if len(chain) > 1]
    chains.sort(key=lambda chain: -float(skeleton.heads[chain[-1]] @ thumbward))
    return dict(enumerate(chains[: len(DIGITS)])) if len(chains) > 1 else {}


def find_twists(skeleton: Skeleton, limb: int, end: int) -> list[int]:
    """Returns the twist bones that hang on a limb's bone, and do not carry its `end`."""
    own = (bone for bone in skeleton.children(limb) if not skeleton.carries(bone, end))
    return [bone for bone in own if bone != end and _TWIST.search(skeleton.names[bone])]


def _is_link(name: str) -> bool:
    # VRM calls the first bone of a thumb its metacarpal.
    plain = re.sub(r"thumb_?metacarpal", "thumb", name.lower())
    return not (_NO_LINK.search(plain) or _SPARE_CONTROL.search(plain))
