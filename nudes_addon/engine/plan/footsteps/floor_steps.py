"""Steps onto the knees, the hands and the hips. The feet stay down, and slide if they must."""

from ....choreography.supports import Level, Step
from ...locomotion.supports import HANDS, HIPS, KNEES
from .footwork import Footwork

# In lengths of the leg.
_KNEELING, _BEHIND = 0.27, 0.9
_SEAT, _SHUFFLE = 0.66, 0.25
_HANDS, _HANDS_APART, _SHINS = 0.62, 0.24, 0.6


def go_down(work: Footwork, step: Step, middle: complex) -> None:
    """`middle` is that of the balls of the feet."""
    kind = step.placings[0].part.name
    if kind == "knee":
        _onto_knees(work, step)
    else:
        (_onto_hands if kind == "hand" else _sit)(work, step, middle)


def _onto_hands(work: Footwork, step: Step, middle: complex) -> None:
    strides, end = work.strides, step.span.end
    kneels = any(map(work.is_down, KNEES))
    for each in step.placings:
        way = each.way or (-1.9 if work.is_down(HIPS) else 1)
        place = _HANDS * way + _SHINS * kneels + 1j * each.part.side * _HANDS_APART
        place = middle + place * strides.dancer.leg_length * strides.facing(end)
        fingers = each.part.side * (2.8 if way.real < -0.5 * abs(way) else 0.15)
        work.put(HANDS[each.part.number], step.span, place, strides.yaw(end) + fingers)


def _sit(work: Footwork, step: Step, middle: complex) -> None:
    strides, span = work.strides, step.span
    ahead = strides.dancer.leg_length * strides.facing(span.end)
    shift = _SHUFFLE * step.placings[0].way * ahead * work.is_down(HIPS)
    work.take_up(span.start, *KNEES)
    work.put(HIPS, span, middle + shift - _SEAT * ahead, strides.yaw(span.end))
    for side in (0, 1):
        work.change(side, Level(), span, work.feet[side][-1].last_ball + shift if shift else None)


def _onto_knees(work: Footwork, step: Step) -> None:
    strides, span, is_alone = work.strides, step.span, len(step.placings) == 1
    was_down = [work.is_down(knee) for knee in KNEES]
    work.take_up(span.start, HIPS)
    for each in step.placings:
        side, ball = each.part.number, None
        stance, twin = (work.feet[own][-1] for own in (side, 1 - side))
        travel = each.way * _KNEELING * strides.length
        if is_alone and not was_down[1 - side]:  # It goes behind the foot that stands.
            travel = complex(-_BEHIND * strides.length, travel.imag)
        # A foot that stands comes in beside the other knee.
        is_joining = not was_down[side] and was_down[1 - side]
        if travel or is_joining:
            gap = travel + 2 * strides.track(each.part.side) * (is_alone or is_joining)
            start = twin if is_alone or is_joining else stance
            ball = start.last_ball + gap * strides.facing(span.end)
            work.track.append((span.end, ball))
        work.change(side, Level(), span, ball)
        work.put(
            KNEES[side], span, stance.last_ball, strides.yaw(span.end), (each.level or Level()).bend
        )
