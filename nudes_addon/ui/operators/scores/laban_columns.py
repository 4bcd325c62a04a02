"""The columns of a Laban staff, and what a symbol means in each.

A direction is a step in a support column and a gesture elsewhere. A turn is a pivot in a support
column and a twist elsewhere.
"""

from dataclasses import replace

from ....choreography.parts import BODY, Part
from ....notation.laban.model import Sign, Way
from ....notation.laban.vocabulary import AXES, LEVELS
from ....problems import UsageError
from ...properties.signs import LABAN_AZIMUTHS, LABAN_TURNS, identifier_of

_LEG_COLUMNS = ("support", "leg", "thigh", "shin", "foot")
_ARM_COLUMNS = ("arm", "upper-arm", "forearm", "hand", "shoulder")
_TRUNK_COLUMNS = ("torso", "chest", "pelvis", "head")
_PARTS = [
    *(Part(name, side) for name in (*_LEG_COLUMNS, *_ARM_COLUMNS) for side in (-1, 1)),
    *(Part(name) for name in _TRUNK_COLUMNS),
]

_SUPPORT_KINDS = ("step", "turn")
_GESTURE_KINDS = ("points", "twists")
_TURN_KINDS = ("turn", "twists")


def column_of(part: Part) -> str:
    """Returns the operator's name for a part's column, such as "LEFT_UPPER_ARM"."""
    return identifier_of(str(part))


COLUMNS = {column_of(part): part for part in _PARTS}


def new_sign(column: Part, shape: str, level: str, degrees: float) -> Sign:
    """Makes the sign that the sidebar's choices stand for in this column. It has no time yet."""
    if shape == "JUMP":
        return Sign("jump", BODY)
    is_support = column.name == "support"
    part = _moving_part(column)
    if shape in LABAN_TURNS:
        if column.name == "shoulder":
            raise UsageError("a shoulder can only be shifted; twist the arm")
        amount = LABAN_TURNS[shape] * round(degrees, 2)
        return Sign("turn" if is_support else "twists", part, amount=amount)
    way = Way.of(LABAN_AZIMUTHS[shape], LEVELS[level.lower()])
    return Sign("step" if is_support else "points", part, ways=(way,))


def moved_sign(sign: Sign, beat: float, length: float, column: Part | None) -> Sign:
    """Moves a sign in time, and into another column if one is given. An instant stays one."""
    moved = sign.at(beat, length if sign.length else 0.0)
    return moved if column is None else _in_column(moved, column)


def _moving_part(column: Part) -> Part:
    return Part("foot", column.side) if column.name == "support" else column


def _in_column(sign: Sign, column: Part) -> Sign:
    """Gives a direction or a turn the meaning that it has there. Other signs keep their parts."""
    if sign.kind not in (*_SUPPORT_KINDS, *_GESTURE_KINDS):
        return sign
    if column.name == "shoulder" and sign.kind in _TURN_KINDS:
        return sign
    to_support = column.name == "support"
    from_support = sign.kind in _SUPPORT_KINDS
    if to_support and from_support:
        if not sign.part.side:
            return sign
        return replace(sign, part=sign.part._replace(side=column.side))

    if not sign.ways:
        words = sign.words - {"from-neutral"}
        changed = Sign("turn" if to_support else "twists", amount=sign.amount, words=words)
    elif to_support or from_support:
        changed = Sign("step" if to_support else "points", ways=sign.ways, pin=sign.pin)
    elif sign.part.name == column.name:
        changed = sign
    else:
        # A gesture that goes to another kind of part keeps only what any part may have.
        words = sign.words & {*AXES, "rigid"}
        changed = Sign("points", ways=sign.ways, pin=sign.pin, amount=sign.amount, words=words)
    return replace(changed, part=_moving_part(column)).at(sign.beat, sign.length)
