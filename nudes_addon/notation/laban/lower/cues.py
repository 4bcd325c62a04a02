"""Converts between a staff's signs for the fingers and the face, and a Motion's cues."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from ....choreography.parts import HAND_PARTS, Part
from ....motion.cues import LASTING, Cue
from ...text.cue_words import Note
from ..model import CUED, START, Sign
from ..vocabulary import HEAD

NameOf: TypeAlias = Callable[[int, Part], str]  # It gives the motion's name for a dancer's part.
FrameOf: TypeAlias = Callable[[float], float]  # It gives the frame on which a danced beat falls.

_FIST = 6.0  # Laban's degrees of contraction run up to this, which closes the hand.
_SHORTEST_SIGN = 0.25  # Beats. A sign that is written from a cue lasts at least this long.
_SELF_TIMED = ("say", "blink")  # These cues need no length, since they go at their own pace.
# The part for each humanoid role. A limb's role that is not listed has its part's name already.
_LIMB_ROLES = {"uarm": "upper-arm", "larm": "forearm", "leg": "shin"}
_TRUNK_ROLES = {
    "pelvis": "pelvis",
    "chest": "chest",
    "shldrs": "shoulders",
    "neck": "head",
    "head": "head",
}


def cues_of(
    signs: list[Sign],
    dancer: int,
    name_of: NameOf,
    frame_of: FrameOf,
    frame_range: tuple[float, float],
) -> Iterator[Cue]:
    """Yields the cues for one dancer's signs, as they are danced.

    `dancer` is the index of their staff, and `frame_range` is the motion's first and last frame.
    """
    shaped_sides: set[int] = set()  # The hands that are not relaxed at present.
    for sign in signs:
        kind = sign.kind
        part = sign.part
        if kind in CUED:
            word = sign.text
            amount = 1.0 if sign.amount is None else sign.amount
        else:
            word, amount = _implied_hand_shape(sign)
            has_nothing_to_undo = word == "relaxed" and part.side not in shaped_sides
            if not word or has_nothing_to_undo:
                continue
        if kind == "forms" or kind not in CUED:
            kind = "shape"
            part = Part("hand", part.side)
            if word == "relaxed":
                shaped_sides.discard(part.side)
            else:
                shaped_sides.add(part.side)
        first, last = _cue_frames(sign, frame_of, frame_range)
        owner = dancer if sign.partner is None else sign.partner
        other = name_of(owner, sign.other) if sign.other else ""
        yield Cue(kind, name_of(dancer, part), first, last, word, amount, other, sign.line)


def _cue_frames(
    sign: Sign, frame_of: FrameOf, frame_range: tuple[float, float]
) -> tuple[float, float]:
    """Returns a cue's first and last frame.

    In the starting position, an expression lasts throughout. A shape or a gaze is there at once.
    """
    if not sign.is_start or sign.kind in _SELF_TIMED:
        return frame_of(max(sign.beat, 0)), frame_of(max(sign.end, 0))
    if sign.kind == "emote":
        return frame_range
    return frame_range[0], frame_range[0]


def _implied_hand_shape(sign: Sign) -> tuple[str, float]:
    """Returns the shape, and its amount, for a sign that contracts, extends or relaxes a hand.

    The shape is "" for any other sign.
    """
    if sign.kind == "normal" and sign.part.name in ("hand", "fingers", "arm"):
        return "relaxed", 1.0
    may_bend_hand = sign.kind in ("bent", "points") and sign.part.name in HAND_PARTS
    if not may_bend_hand or sign.amount is None:
        return "", 1.0
    if sign.amount > 0:
        return "fist", sign.amount / _FIST
    if sign.amount < 0:
        return "flat", 1.0
    return "relaxed", 1.0


def sign_of(note: Note, beat: float) -> Sign:
    """Returns the sign for a cue that begins on this beat, for a score written from a motion."""
    if note.kind == "shape":
        kind = "forms"
        part = part_of(note.role)
    else:
        kind = note.kind
        part = HEAD
    other = part_of(note.other) if note.other else None
    sign = Sign(kind, part, amount=note.amount, other=other, partner=note.partner, text=note.word)
    is_in_starting_position = note.kind in LASTING and beat + note.beats == 0
    shortest = 0 if note.kind in _SELF_TIMED else _SHORTEST_SIGN
    return sign.at(START if is_in_starting_position else beat, max(note.beats, shortest))


def part_of(role: str) -> Part:
    """Returns the part for a humanoid role, such as the left forearm for "llarm"."""
    if role in _TRUNK_ROLES:
        return Part(_TRUNK_ROLES[role])
    side = -1 if role.startswith("l") else 1
    name = role[1:]
    return Part(_LIMB_ROLES.get(name, name), side)
