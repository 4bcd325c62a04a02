"""Steps onto the knees, the hands and the hips. The feet stay down, and slide if they must."""

from ..stepping.supports import HANDS, HIPS, KNEES
from .footwork import Footwork
from .instructions import Part, Placing, Step
from .strides import Strides

# In lengths of the leg.
_KNEELING, _BEHIND = 0.27, 0.9
_SEAT, _SHUFFLE = 0.66, 0.25
_HANDS, _HANDS_APART, _SHINS = 0.62, 0.24, 0.6
_FLAT = Placing(Part("foot"))


def go_down(work: Footwork, strides: Strides, step: Step, middle: complex) -> None:
    """`middle` is that of the feet."""
    {"hand": _onto_hands, "knee": _onto_knees}.get(step.placings[0].part.name, _sit)(
        work, strides, step, middle
    )


def _onto_hands(work: Footwork, strides: Strides, step: Step, middle: complex) -> None:
    facing, kneels = strides.facing(step.when.end), any(map(work.is_down, KNEES))
    for each in step.placings:
        way = each.way or (-1.9 if work.is_down(HIPS) else 1)
        place = _HANDS * each.size * way + _SHINS * kneels + 1j * each.part.side * _HANDS_APART
        place = middle + place * strides.dancer.leg_length * facing
        fingers = each.part.side * (2.8 if way.real < -0.5 else 0.15)
        work.put(HANDS[each.part.number], step.when, place, strides.yaw(step.when.end) + fingers)


def _sit(work: Footwork, strides: Strides, step: Step, middle: complex) -> None:
    when, first = step.when, step.placings[0]
    ahead = strides.dancer.leg_length * strides.facing(when.end)
    shift = _SHUFFLE * first.way * first.size * ahead * work.is_down(HIPS)
    work.take_up(when.start, *KNEES)
    work.put(HIPS, when, middle + shift - _SEAT * ahead, strides.yaw(when.end))
    for side in (0, 1):
        work.change(side, _FLAT, when, work.feet[side][-1].last_ball + shift if shift else None)


def _onto_knees(work: Footwork, strides: Strides, step: Step, middle: complex) -> None:
    when, is_alone = step.when, len(step.placings) == 1
    was_down = [work.is_down(knee) for knee in KNEES]
    work.take_up(when.start, HIPS)
    for each in step.placings:
        side, ball = each.part.number, None
        stance, twin = (work.feet[own][-1] for own in (side, 1 - side))
        travel = each.way * each.size * _KNEELING * strides.length
        if is_alone and not was_down[1 - side]:  # it goes behind the foot that stands
            travel = complex(-_BEHIND * strides.length, travel.imag)
        # A foot that stands comes in beside the other knee.
        is_joining = not was_down[side] and was_down[1 - side]
        if travel or is_joining:
            gap = travel + 2 * strides.home(each, when.end) * (is_alone or is_joining)
            ball = (twin if is_alone or is_joining else stance).last_ball + gap * strides.facing(
                when.end
            )
            work.track.append((when.end, ball))
        work.change(side, _FLAT, when, ball)
        work.put(KNEES[side], when, stance.last_ball, strides.yaw(when.end), each.level)
