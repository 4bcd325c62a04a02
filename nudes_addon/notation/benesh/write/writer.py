"""Writes positions as the lines of a frame, and mirrors them."""

from collections.abc import Collection
from dataclasses import replace

from ..model import (
    DEPTHS,
    FACINGS,
    FREE,
    LIMBS,
    PLIES,
    SIDES,
    STANCES,
    TRUNK,
    Closed,
    LimbSigns,
    Place,
    Position,
    twin,
)

ARMS, LEGS = ("larm", "rarm"), ("lleg", "rleg")
# What is written as a unit, and the keywords that it takes.
UNITS = {
    **{limb: LIMBS[limb] for limb in ARMS},
    "legs": ("feet", *LIMBS["lleg"], *LIMBS["rleg"], *PLIES),
    **{name: (name,) for name in (*TRUNK, "facing", "turnout")},
}
_DEPTH_NAMES = {depth: name for name, depth in DEPTHS.items()}
_SIDE_NAMES = {letter: name for name, letter in SIDES.items()}


def changed_units(position: Position, before: Position) -> list[str]:
    return [unit for unit in UNITS if _lines(position, unit) != _lines(before, unit)]


def lines_of(position: Position, units: Collection[str] = UNITS) -> list[str]:
    return [line for unit in UNITS if unit in units for line in _lines(position, unit)]


def _lines(position: Position, unit: str) -> list[str]:
    if unit in TRUNK:
        moves = zip(("turn", "tilt", "bend"), position.trunk[unit], strict=True)
        return [" ".join([unit, *(f"{move} {angle:g}" for move, angle in moves if angle)])]
    if unit in ARMS:
        return limb_lines(unit, position.limbs[unit])
    if unit == "legs":
        left, right = (position.limbs[limb] for limb in LEGS)
        if left.closed and left.closed == right.closed:
            knees = (limb_lines(limb, _knee_of(position.limbs[limb])) for limb in LEGS)
            return [_closed(left.closed), *(line for lines in knees for line in lines)]
        return limb_lines("lleg", left) + limb_lines("rleg", right)
    value = getattr(position, unit)
    return [] if value is None else [f"{unit} {value:g}"]


def _knee_of(leg: LimbSigns) -> LimbSigns:
    return LimbSigns(joint=leg.joint, plie=leg.plie)


def _closed(closed: Closed) -> str:
    stance = next((name for name, y in STANCES.items() if y == closed.y), f"{closed.y:g}")
    depth = _DEPTH_NAMES[closed.depth] if closed.kind == "coudepied" else ""
    return " ".join(
        filter(None, ("feet", closed.kind, _SIDE_NAMES.get(closed.side), depth, stance))
    )


def limb_lines(limb: str, signs: LimbSigns) -> list[str]:
    def place(at: Place, rise: int | None) -> str:
        y = f"{at.y + 0.0:g}" if rise is None else list(STANCES)[rise]
        return f"{_DEPTH_NAMES[at.depth]} {at.x + 0.0:g} {y}"

    (end, joint), lines = LIMBS[limb], []
    if signs.lift == FREE:
        return [f"{end} {FREE}"]
    if signs.plie:
        return [*limb_lines(limb, signs.in_plie(None, limb[0])), f"{limb[0]}plie {signs.plie:g}"]
    if signs.joint:
        lines.append(f"{joint} {place(signs.joint, None)}")
    if signs.end:
        rise = signs.rise if limb in LEGS else None
        lines.append(f"{end} {'contact ' * signs.contact}{place(signs.end, rise)}")
    if lines:
        lines[-1] += "" if signs.by is None else f" by {signs.by:g}"
        lines[-1] += f" {signs.lift}" * bool(signs.lift) + " flexed" * signs.flexed
        lines[-1] += f" palm {signs.palm}" if signs.palm else ""
        lines[-1] += "" if signs.wrist is None else f" wrist {signs.wrist:g}"
    return lines


def mirrored(position: Position) -> Position:
    def flipped(signs: LimbSigns) -> LimbSigns:
        end, joint = (place and place._replace(x=-place.x) for place in (signs.end, signs.joint))
        closed = signs.closed and signs.closed._replace(side=twin(signs.closed.side))
        return replace(signs, end=end, joint=joint, closed=closed)

    return Position(
        {limb: flipped(position.limbs[twin(limb)]) for limb in position.limbs},
        {
            part: (-turn + 0.0, -tilt + 0.0, bend)
            for part, (turn, tilt, bend) in position.trunk.items()
        },
        FACINGS[-FACINGS.index(position.facing)],
        position.turnout,
    )
