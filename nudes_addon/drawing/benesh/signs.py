"""The shapes of Benesh signs, in stave spaces from the middle of a frame's floor line.

docs/benesh.md says which of them are confirmed.
"""

import math
from collections.abc import Iterator

from ...notation.benesh.model import FACINGS, TRUNK, Closed, LimbSigns, Place, Position
from ..marks import GREY, Mark, Point, Stroke, Text, placed, ring, text_width

_PEN = 0.115
_OFF_THE_LINE = 0.2  # of a flat foot's sign, and of one on pointe
_TRUNK_SPACES = {"pelvis": 1.5, "torso": 2.5, "head": 3.5}
_NOTE_SIZE = 0.6
_FRACTION_SIZE = 0.75


def line(*points: Point, width: float = _PEN) -> Stroke:
    return Stroke(list(points), width)


def dot(at: Point, size: float = 0.36) -> Stroke:
    return line(at, (at[0] + 0.004, at[1]), width=size)


def _cross(across: float, up: float) -> list[Mark]:
    return [line((-across, 0), (across, 0)), line((0, -up), (0, up))]


_ENDS: dict[int, list[Mark]] = {
    0: [line((-0.28, 0), (0.28, 0), width=1.25 * _PEN)],
    1: [line((0, -0.26), (0, 0.26), width=1.25 * _PEN)],
    -1: [dot((0, 0))],
}
_JOINTS: dict[int, list[Mark]] = {
    0: _cross(0.3, 0.16),
    1: _cross(0.16, 0.3),
    -1: [line((-0.2, -0.2), (0.2, 0.2)), line((-0.2, 0.2), (0.2, -0.2))],
}
_RHYTHMS: dict[str, list[Mark]] = {
    "pulse": [ring((0, 0.3), 0.22, 0.08), line((-0.2, -0.05), (0.2, 0.65), width=0.08)],
    "an": [line((-0.2, -0.05), (0.2, 0.65), width=0.1)],
    "te": [line((-0.15, 0.6), (0.15, 0.3), (-0.15, 0), width=0.1)],
    "ti": [line((0.15, 0.6), (-0.15, 0.3), (0.15, 0), width=0.1)],
    "dai": [line((-0.15, 0), (-0.15, 0.6), (0.2, 0.35), width=0.1)],
    "di": [line((0.15, 0), (0.15, 0.6), (-0.2, 0.35), width=0.1)],
}


def rhythm_sign(rhythm: str) -> list[Mark]:
    """A twelfth of a beat that has no sign of its own is written as its fraction."""
    if rhythm not in _RHYTHMS:
        return [Text((-text_width(rhythm, _FRACTION_SIZE) / 2, 0), rhythm, _FRACTION_SIZE)]
    name = [] if rhythm == "pulse" else [Text((0.35, 0), rhythm, _NOTE_SIZE, GREY)]
    return [*_RHYTHMS[rhythm], *name]


def facing_sign(facing: int) -> list[Mark]:
    """An arrow on a plan with the audience at the top; the dot is its point."""
    angle = FACINGS.index(facing) * math.pi / 4
    x, y = 0.5 * math.sin(angle), 0.5 * math.cos(angle)
    return [line((-x, -y), (x, y), width=0.09), dot((x, y), 0.42)]


def changed_signs(position: Position, before: Position | None) -> list[Mark]:
    """Those of a frame. If either leg has changed, both are written."""
    limbs = [
        limb for limb, signs in position.limbs.items() if not before or before.limbs[limb] != signs
    ]
    marks = [mark for limb in limbs if "arm" in limb for mark in _limb(limb, position.limbs[limb])]
    if any("leg" in limb for limb in limbs):
        marks += _legs(position.limbs["lleg"], position.limbs["rleg"])
    for part in TRUNK:
        if position.trunk[part] != (before.trunk[part] if before else (0, 0, 0)):
            marks += placed(_trunk(*position.trunk[part]), (0, _TRUNK_SPACES[part]))
    return marks


def sign_point(place: Place, is_foot: bool = False) -> Point:
    """A sign that is far out of reach is drawn at the frame's edge."""
    rise = place.rise if is_foot else None
    y = place.y if rise is None else (rise - 1) * _OFF_THE_LINE
    return min(max(place.x, -2.6), 2.6), min(max(y, -0.6), 5.3)


def _legs(left: LimbSigns, right: LimbSigns) -> Iterator[Mark]:
    closed = left.closed if left.closed == right.closed else None
    if closed:
        yield from _closed(closed)
    for limb, signs in (("lleg", left), ("rleg", right)):
        yield from _limb(limb, LimbSigns(joint=signs.joint) if closed else signs)


def _closed(closed: Closed) -> list[Mark]:
    side, wide = (1 if closed.side == "r" else -1), 1.25 * _PEN
    marks: list[Mark] = [line((-0.55, 0), (0.55, 0), width=wide)]
    if closed.kind == "coudepied":
        marks = [line((-0.55 * side, 0), (0, 0), (0.5 * side, 0.5), width=wide)]
        marks += placed(_side_of_contact(closed.depth), (0.72 * side, 0.5))
    elif closed.kind != "first":
        marks.append(line((0.3 * side, -0.28), (0.3 * side, 0.28 * (closed.kind == "fifth"))))
    return placed(marks, sign_point(Place(0, 0, closed.y), is_foot=True))


def _side_of_contact(depth: int) -> list[Mark]:
    shapes: dict[int, list[Mark]] = {
        0: [],
        1: [line((0, -0.17), (0, 0.17), width=0.09)],
        -1: [ring((0, 0), 0.12, 0.07)],
    }
    return shapes[depth]


def _limb(limb: str, signs: LimbSigns) -> Iterator[Mark]:
    side, is_foot = (1 if limb[0] == "r" else -1), "leg" in limb
    if signs.joint:
        yield from placed(_JOINTS[signs.joint.depth], sign_point(signs.joint))
    if end := signs.end:
        marks = list(_ENDS[end.depth])
        if signs.contact:
            marks = [line((-0.2 * side, -0.2), (0.2 * side, 0.2), width=1.25 * _PEN)]
            marks += placed(_side_of_contact(end.depth), (0.42 * side, 0))
        if is_foot and end.y > 2:
            marks.append(line((-0.3, -0.36), (0.3, 0.36), width=0.06))
        if end.x * side < -0.1:
            marks.append(line((-0.3, 0.36), (0.3, -0.36), width=0.06))
        yield from placed(marks, sign_point(end, is_foot and not signs.contact))
    wrist = "" if signs.wrist is None else f"{signs.wrist:g}\u00b0"
    note = " ".join(filter(None, ("flex" * signs.flexed, signs.lift, signs.palm, wrist)))
    if (place := signs.end or signs.joint) and note:
        x, y = sign_point(place)
        yield Text((x - text_width(note, 0.5) / 2, y + 0.38), note, 0.5, GREY)


def _trunk(turn: float, tilt: float, bend: float) -> list[Mark]:
    """A cross: it slants for a tilt, and its bar goes aside for a turn and down for a bend."""
    slant = math.radians(min(max(tilt, -75), 75))

    def point(x: float, y: float) -> Point:
        return x * math.cos(slant) + y * math.sin(slant), y * math.cos(slant) - x * math.sin(slant)

    marks: list[Mark] = [line(point(0, -0.4), point(0, 0.4), width=0.08)]
    if turn or bend:
        x, y = (0.3 * math.tanh(angle / 35) for angle in (turn, -bend))
        marks.append(line(point(x - 0.24, y), point(x + 0.24, y), width=0.08))
    return marks
