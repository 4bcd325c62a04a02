"""Reads a frame's lines for the floor, for partners and for a group."""

from ....choreography.mirror import mirrored_contact
from ....choreography.parts import Part
from ...text.contact_words import read_contact
from ...text.floor_words import floor_words, read_floor
from ...text.group_words import formation_words, read_formation
from ...text.lines import Line, other_dancer
from ..model import Frame, Grip
from .counts import MAX_FRAMES

KEYWORDS = ("floor", "formation", "grasp", "release", "lift", "contact")
HANDS = {"lhand": (-1,), "rhand": (1,), "hands": (-1, 1)}
HELD = {
    **{"lhand": Part("hand", -1), "rhand": Part("hand", 1), "waist": Part("waist")},
    **{"lshoulder": Part("shoulder", -1), "rshoulder": Part("shoulder", 1)},
}


def read_line(line: Line, frames: list[Frame], names: list[str], own: int) -> None:
    """Adds a line to the last of the frames. `own` is this dancer's number among the `names`."""
    frame = frames[-1]
    if line.keyword == "floor":
        move = read_floor(line)
        move = move.mirrored() if line.is_mirrored else move
        if len(frames) == 1 and not move.can_open:
            line.fail(f"the first frame is the starting position, and can have no `{move.kind}`")
        _refuse_second(line, frame.floor)
        frame.floor = move._replace(span=move.span._replace(end=_beats(line)))
        words = floor_words(move)
    elif line.keyword == "formation":
        formation = read_formation(line)
        _refuse_second(line, frame.formation)
        frame.formation = formation._replace(span=formation.span._replace(end=_beats(line)))
        words = formation_words(formation)
    elif line.keyword == "contact":
        contact = read_contact(line, names, own, line.lasting(MAX_FRAMES))
        frame.contacts.append(mirrored_contact(contact) if line.is_mirrored else contact)
        words = line.text
    else:
        grips = _grips(line, names, own)
        frame.grips += [grip.mirrored() for grip in grips] if line.is_mirrored else grips
        words = line.text
    line.end()
    frame.company_words.append(f"{line.keyword} {words}")


def _refuse_second(line: Line, first: object) -> None:
    if first:
        line.fail(f"this frame has a `{line.keyword}` already; is a `frame` line missing?")


def _beats(line: Line) -> float:
    """Reads how long the way to this frame takes. It is 0 if that is not written."""
    return line.fraction("a number of beats", 0.05, MAX_FRAMES) if line.optional(["for"]) else 0.0


def _grips(line: Line, names: list[str], own: int) -> list[Grip]:
    if line.keyword == "lift":
        partner = None if line.optional(["end"]) else other_dancer(line, names, own, ["end"])
        return [Grip(side, line.number, HELD["waist"], partner, is_lift=True) for side in (-1, 1)]
    sides = HANDS[line.choice(HANDS)]
    if line.keyword == "release":
        return [Grip(side, line.number) for side in sides]
    held = line.choice([*HELD, "hands"] if len(sides) == 2 else HELD)
    line.choice(["of"])
    partner = other_dancer(line, names, own)
    is_leaning = bool(line.optional(["leaning"]))
    # Two who are face to face take each other's opposite hands.
    return [
        Grip(side, line.number, HELD.get(held, Part("hand", -side)), partner, is_leaning=is_leaning)
        for side in sides
    ]
