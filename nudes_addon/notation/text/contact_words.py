"""The words of a Benesh `contact` line, which follow those of Labanotation."""

import math

import numpy as np

from ...choreography.contacts import BEARING, NEAR, RELATION, TOUCH, Contact
from ...choreography.parts import ARM_PARTS, HAND_PARTS, LEG_PARTS, Part
from ...choreography.spans import Span
from .lines import Line, other_dancer

PAIRED = (*ARM_PARTS, *LEG_PARTS, "shoulder", "hip", "knee", "waist")
SINGLE = ("head", "face", "chest", "torso", "pelvis", "shoulders", "weight", "waist", "hips")
_SIDES = {"left": -1, "right": 1}
_VERBS = {"addresses": RELATION, "nears": NEAR, "bears": BEARING, "touches": TOUCH, "grasps": TOUCH}
_SURFACES = {
    **{"forward": (0.0, 0.0, 1.0), "back": (0.0, 0.0, -1.0), "up": (0.0, 1.0, 0.0)},
    **{"down": (0.0, -1.0, 0.0), "right": (1.0, 0.0, 0.0), "left": (-1.0, 0.0, 0.0)},
}


def read_contact(line: Line, names: list[str], own: int, beats: float) -> Contact:
    """Reads a line that is past its keyword. The span runs from 0 for `beats`, or else for ever."""
    part = _part(line)
    verb = line.choice(_VERBS)
    other = _part(line)
    surface = _SURFACES[line.choice(_SURFACES)] if line.optional(["at"]) else None
    partner = other_dancer(line, names, own) if line.optional(["of"]) else None
    manner = line.optional(["passing", "held", "leaning"])
    if partner is None and other.limb == part.limb:
        line.fail(f"the {part} cannot reach the {other}; does it lack `of` and a dancer?")
    is_grip = verb == "grasps" and partner is not None and part.name in HAND_PARTS
    if manner == "leaning" and not is_grip:
        line.fail("`leaning` needs a hand that `grasps` a partner")
    is_kept_up = partner is not None and (verb == "bears" or manner == "held")
    return Contact(
        part,
        Span(0, 0 if manner == "passing" else beats or math.inf, line.number),
        _VERBS[verb],
        other,
        partner,
        surface,
        is_surrounding=verb == "grasps",
        is_hold=verb == "grasps" or is_kept_up,
        is_leaning=manner == "leaning",
    )


def _part(line: Line) -> Part:
    side = _SIDES.get(line.optional(_SIDES), 0)
    return Part(line.choice(PAIRED if side else SINGLE), side)


def verb_of(contact: Contact) -> str:
    if contact.kind == TOUCH and contact.is_surrounding:
        return "grasps"
    return next(verb for verb, kind in _VERBS.items() if kind == contact.kind)


def contact_words(contact: Contact, partner: str) -> str:
    """Returns all but the length. `partner` is the name or the number of any other dancer."""
    verb = verb_of(contact)
    words = [str(contact.part), verb, str(contact.other)]
    if surface := contact.surface:
        words += ["at", max(_SURFACES, key=lambda word: np.dot(_SURFACES[word], surface))]
    if contact.partner is not None:
        words += ["of", partner]
    if contact.is_leaning:
        words.append("leaning")
    elif not contact.span.lasting:
        words.append("passing")
    elif contact.is_hold and verb == "touches":
        words.append("held")
    return " ".join(words)
