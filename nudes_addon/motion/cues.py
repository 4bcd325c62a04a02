"""Cues: what a source asks of fingers and faces, which are no part of a Figure."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..problems import Notice

HAND_KINDS = ("shape", "grasp")
FACE_KINDS = ("emote", "say", "gaze", "blink")
LASTING = ("shape", "gaze")  # these stay until the next of their kind


class Cue(NamedTuple):
    """Its parts go by name, so that it can be stored as it is.

    shape  the fingers go to the shape `word`, from `first` to `last`, and stay
    grasp  they are closed round the part `other` from `first` to `last`; with no part, they lie
           flat on the floor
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


def renamed(cues: Iterable[Cue], names: Mapping[str, str]) -> tuple[Cue, ...]:
    """Without those that need a part which has no new name."""
    return tuple(
        cue._replace(part=names[cue.part], other=cue.other and names[cue.other])
        for cue in cues
        if cue.part in names and (not cue.other or cue.other in names)
    )


def option_for(cue: Cue) -> str:
    """The one without which it is lost. A hold has none, as it is danced without fingers too."""
    return "face" if cue.kind in FACE_KINDS else "hands" if cue.kind == "shape" else ""


def lost(cues: Iterable[Cue], source: str, why: str = "") -> list[Notice]:
    """One warning for all these, at the first. Without a `why`, their options are off."""
    missed = [cue for cue in cues if option_for(cue)]
    if not missed:
        return []
    options = sorted(set(map(option_for, missed)), reverse=True)
    what = " and ".join({"hands": "hand shapes", "face": "face lines"}[each] for each in options)
    why = why or "turn on " + " and ".join(f"{each.title()} (--{each})" for each in options)
    return [Notice(f"the {what} are left out: {why}", source, missed[0].line or None)]


def during(cues: Iterable[Cue], first: float, last: float) -> tuple[Cue, ...]:
    """For an excerpt, which opens with the shapes and the gaze that earlier cues have left."""
    kept: dict[object, Cue] = {}
    for cue in sorted(cues, key=lambda cue: cue.first):
        clipped = cue._replace(first=max(cue.first, first), last=min(max(cue.last, first), last))
        if cue.kind in LASTING and cue.last <= first:
            kept[cue.kind, cue.part] = clipped
        elif cue.kind in ("say", "blink"):  # it would be another if it were cut short
            kept |= {cue: cue} if first <= cue.first <= last else {}
        elif cue.last > first and cue.first <= last:
            kept[cue] = clipped._replace(last=cue.last) if cue.kind in LASTING else clipped
    return tuple(kept.values())
