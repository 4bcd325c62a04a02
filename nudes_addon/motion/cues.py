"""Cues: what a source asks of fingers and faces, which are no part of a Figure."""

from typing import NamedTuple

HAND_KINDS = ("shape", "grasp")
FACE_KINDS = ("emote", "say", "gaze", "blink")


class Cue(NamedTuple):
    """Its parts go by name, so that it can be stored as it is.

    shape  the fingers go to the shape `word`, from `first` to `last`, and stay
    grasp  they are closed round the part `other` from `first` to `last`
    emote  the expression `word` comes, is held and goes, from `first` to `last`
    say    the sentence `word` is spoken from `first`; by `last`, if that is later
    gaze   the eyes go to the direction `word` or the part `other`, from `first` to `last`, and stay
    blink  at `first`
    """

    kind: str
    part: str  # the hand, or the head
    first: float
    last: float
    word: str = ""
    amount: float = 1.0  # of a shape, from relaxed, or of an expression
    other: str = ""
    line: int = 0
