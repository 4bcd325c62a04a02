"""What a staff's signs ask of the fingers and the face."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from ....choreography.parts import HAND_PARTS, Part
from ....motion.cues import LASTING, Cue
from ...text.cue_words import Note
from ..model import CUED, START, Sign
from ..vocabulary import HEAD

_FIST = 6.0  # degrees of contraction
_SHORTEST = 0.25  # beats
_LIMBS = {
    "uarm": "upper-arm",
    "larm": "forearm",
    "leg": "shin",
}  # the others have their roles' names
_TRUNK = {
    "pelvis": "pelvis",
    "chest": "chest",
    "shldrs": "shoulders",
    "neck": "head",
    "head": "head",
}
NameOf: TypeAlias = Callable[[int, Part], str]  # a dancer's part in the motion
FrameOf: TypeAlias = Callable[[float], float]  # a danced beat


def cues_of(
    signs: list[Sign], own: int, name_of: NameOf, frame_of: FrameOf, whole: tuple[float, float]
) -> Iterator[Cue]:
    """The signs are one dancer's, as danced. The `whole` is the first frame and the last."""
    shaped = set[int]()  # the sides whose fingers a cancelling sign has to undo
    for sign in signs:
        kind, part, word = sign.kind, sign.part, sign.text
        amount = 1.0 if sign.amount is None else sign.amount
        if kind not in CUED:
            word, amount = _implied_shape(sign)
            if not word or (word == "relaxed" and part.side not in shaped):
                continue
        if kind == "forms" or kind not in CUED:
            kind, part = "shape", Part("hand", part.side)
            shaped = shaped - {part.side} if word == "relaxed" else shaped | {part.side}
        first, last = (frame_of(max(beat, 0)) for beat in (sign.beat, sign.end))
        if sign.is_start and kind not in ("say", "blink"):
            first, last = whole if kind == "emote" else (whole[0], whole[0])
        whose = own if sign.partner is None else sign.partner
        other = name_of(whose, sign.other) if sign.other else ""
        yield Cue(kind, name_of(own, part), first, last, word, amount, other, sign.line)


def _implied_shape(sign: Sign) -> tuple[str, float]:
    """By a contraction or an extension of the hand, or by a sign that cancels it."""
    if sign.kind == "normal" and sign.part.name in ("hand", "fingers", "arm"):
        return "relaxed", 1.0
    if (
        sign.kind not in ("bent", "points")
        or sign.part.name not in HAND_PARTS
        or sign.amount is None
    ):
        return "", 1.0
    if sign.amount > 0:
        return "fist", sign.amount / _FIST
    return "flat" if sign.amount else "relaxed", 1.0


def sign_of(note: Note, beat: float) -> Sign:
    """For a score that is written from a motion. The note begins on that beat."""
    kind, part = ("forms", _part(note.role)) if note.kind == "shape" else (note.kind, HEAD)
    other = _part(note.other) if note.other else None
    sign = Sign(kind, part, amount=note.amount, other=other, partner=note.partner, text=note.word)
    is_there = note.kind in LASTING and not beat + note.beats
    least = 0 if note.kind in ("say", "blink") else _SHORTEST
    return sign.at(START if is_there else beat, max(note.beats, least))


def _part(role: str) -> Part:
    if role in _TRUNK:
        return Part(_TRUNK[role])
    return Part(_LIMBS.get(role[1:], role[1:]), -1 if role[0] == "l" else 1)
