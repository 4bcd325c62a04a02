"""Lowers the signs in the support columns into Steps. A foot lands as its sign begins."""

import math
from bisect import bisect_left
from dataclasses import replace

from ....choreography.parts import BODY, Part
from ....choreography.supports import SIDEWAYS, Level, Placing, Step
from ....choreography.tempo import TempoMap
from ....motion.poses.feet import DEMI, FLAT, POINTE
from ...stage.placement import METRE
from ..model import Sign, Way
from ..vocabulary import SIZES, SOLES
from .efforts import EffortTimeline

RISEN = 0.88  # The length of a step at high level, as a share of one at middle level.
CONTRACTION_DEGREE = math.radians(30)  # The flexion for each of Laban's degrees of contraction.
PLIE = math.radians(52)  # The knee's flexion in a step at low level.
_ON_THE_BALL = 0.6  # The least rise of a step on the ball of the foot, where 1 is demi-pointe.
# How far a kneeling thigh leans back, at high, middle and low level.
_KNEELING_LEANS = {1: 0.0, 0: math.radians(32), -1: math.radians(58)}
# A step that takes less than these seconds is shorter, by the square root of its time.
_UNHURRIED = 0.5
_SHORTEST_STRIDE = 0.6  # However quick it is, it keeps this share of its length.
# Two steps are one change of support if they overlap by over this share of the shorter one.
_SIMULTANEOUS = 0.55


def stride_of(way: complex, seconds: float = _UNHURRIED) -> complex:
    """Returns the travel, in natural steps, of a step that takes so many seconds.

    `way` is its unit direction on the floor, or 0 for a step in place. The lengths in all
    directions lie on an ellipse, which is 1 forward and SIDEWAYS to the side.
    """
    if not way:
        return 0j
    scale = math.sqrt(seconds / _UNHURRIED)
    scale = min(max(scale, _SHORTEST_STRIDE), 1.0)
    return way * scale / abs(complex(way.real, way.imag / SIDEWAYS))


def sole_contact_of(sign: Sign) -> str:
    """Returns the part of the foot that a sign puts on the floor, such as "heel", or else ""."""
    return next((word for word in sign.words if word in SOLES), "")


def steps_of(signs: list[Sign], efforts: EffortTimeline, tempo: TempoMap) -> list[Step]:
    """Returns one staff's changes of support, and then a pivot for each turn that names its feet.

    The signs must be in order.
    """
    supports = _SupportColumns(signs, efforts, tempo)
    steps = [supports.step(group) for group in _simultaneous_groups(signs)]
    pivots = [supports.pivot(sign) for sign in signs if sign.kind == "turn" and sign.part != BODY]
    return steps + pivots


class _SupportColumns:
    """Makes the Steps of one staff, with the holds and the paths that bear on them."""

    def __init__(self, signs: list[Sign], efforts: EffortTimeline, tempo: TempoMap) -> None:
        self.efforts = efforts
        self.tempo = tempo
        holds = [sign for sign in signs if sign.kind == "hold"]
        self.left_holds = [hold.beat for hold in holds if hold.part.side == -1]
        self.right_holds = [hold.beat for hold in holds if hold.part.side == 1]
        self.paths = [sign for sign in signs if sign.kind == "path"]
        self.path_starts = [path.beat for path in self.paths]

    def step(self, group: list[Sign]) -> Step:
        """Returns the Step for one sign, or for two that take the weight together."""
        first = group[0]
        end = max(sign.end for sign in group)
        is_alone = len(group) == 1
        stays = "stay" in first.words
        seconds = _UNHURRIED
        if not first.is_start:
            seconds = self.tempo.seconds(end) - self.tempo.seconds(first.beat)

        # Two feet that open go just as wide, however quickly they do so.
        is_opening = first.ways[0].azimuth != group[-1].ways[0].azimuth
        stride_seconds = _UNHURRIED if is_opening else seconds
        placings = {
            sign.part: _placing(sign, stride_seconds, is_alone)
            for sign in sorted(group, key=lambda sign: sign.part.side)
        }

        drift = 0j
        path = self._path_at(first.beat)
        if path and not stays:
            drift = stride_of(path.ways[0].over_floor, seconds) * _size(first, is_alone)

        span = self.efforts.span(replace(first, length=end - first.beat))
        keeps_other = self._is_other_foot_held(first) or stays
        within = None
        if first.swing and not first.is_start:
            within = span._replace(start=first.beat - first.swing, end=first.beat)
        slides = "sliding" in first.words
        return Step(span, tuple(placings.values()), keeps_other, drift, False, slides, within)

    def pivot(self, turn: Sign) -> Step:
        """Returns the Step that names the foot, or the feet, that a turn is made on."""
        is_on_both = not turn.part.side or self._is_other_foot_held(turn)
        sides = (-1, 1) if is_on_both else (turn.part.side,)
        feet = tuple(Placing(Part("foot", side), level=None) for side in sides)
        return Step(self.efforts.span(turn), feet, is_pivot=True)

    def _is_other_foot_held(self, sign: Sign) -> bool:
        """Whether a hold sign stands in the other support column, during this sign."""
        holds = self.left_holds if sign.part.side > 0 else self.right_holds
        end = max(sign.end - 1e-6, sign.beat + 1e-6)
        return bisect_left(holds, sign.beat - 1e-6) < bisect_left(holds, end)

    def _path_at(self, beat: float) -> Sign | None:
        """Returns the path sign that has begun last by this beat, if it has not yet ended."""
        begun = bisect_left(self.path_starts, beat + 1e-6)
        if not begun:
            return None
        path = self.paths[begun - 1]
        return path if path.beat <= beat < path.end else None


def _simultaneous_groups(signs: list[Sign]) -> list[list[Sign]]:
    """Groups the step signs: one alone, or two for supports that take the weight together."""
    groups: list[list[Sign]] = []
    for sign in signs:
        if sign.kind != "step":
            continue
        if groups and len(groups[-1]) == 1 and _are_simultaneous(groups[-1][0], sign):
            groups[-1].append(sign)
        else:
            groups.append([sign])
    return groups


def _are_simultaneous(first: Sign, second: Sign) -> bool:
    if first.part != second.part.mirrored() or "stay" in first.words | second.words:
        return False
    return first.overlaps(second) > _SIMULTANEOUS * min(first.length, second.length)


def _size(sign: Sign, is_alone: bool) -> float:
    """Returns the factor on a step's length, from a word such as `long` and from its level."""
    size = next((SIZES[word] for word in sign.words if word in SIZES), 1.0)
    is_high_step = is_alone and sign.ways[0].level == 1 and sign.part.name == "foot"
    return size * RISEN if is_high_step else size


def _placing(sign: Sign, seconds: float, is_alone: bool) -> Placing:
    (way,) = sign.ways
    size = _size(sign, is_alone)
    if sign.part.name != "foot":
        return Placing(sign.part, way.over_floor * size, Level(bend=_KNEELING_LEANS[way.level]))
    stride = way.over_floor * sign.size if sign.size else stride_of(way.over_floor, seconds) * size
    pin = Way(sign.pin).over_floor
    placing = Placing(sign.part, stride, level_of(sign), strike=sole_contact_of(sign), pin=pin)
    if sign.apart is None:
        return placing
    ankle = sign.part.side * METRE * sign.apart / 2
    return placing._replace(ankle=ankle, twin=-ankle if is_alone else None)


def level_of(step: Sign) -> Level:
    """Returns the level that a step onto a foot reaches."""
    level = step.ways[0].level
    bend = PLIE if level < 0 else 0.0
    if step.amount is not None:
        bend = max(step.amount, 0) * CONTRACTION_DEGREE
    return Level(_rise(sole_contact_of(step), is_high=level > 0), bend)


def _rise(contact: str, is_high: bool) -> float:
    """Returns how far the heel is up, given the part of the foot that is written to touch."""
    if contact == "toe":
        return POINTE if is_high else DEMI
    if contact == "ball":
        return float(DEMI) if is_high else _ON_THE_BALL
    if contact:  # It is the heel or the whole sole.
        return float(FLAT)
    return float(DEMI if is_high else FLAT)
