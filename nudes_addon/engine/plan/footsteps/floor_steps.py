"""Steps down onto the knees, the hands and the hips, and getting up from them.

The feet stay down meanwhile, and slide if they must.
"""

from ....choreography.supports import Level, Placing, Step
from ...locomotion.supports import HANDS, HIPS, KNEES
from .footfalls import Footfalls
from .footwork import Footwork

# In leg lengths.
_KNEE_STEP = 0.27  # The length of a step on the knees.
_KNEELING_BEHIND = 0.9  # From the foot that stands, back to the foot of a knee that kneels alone.
_SEAT_BEHIND = 0.66  # From the balls of the feet, back to the seat.
_SEAT_STEP = 0.25  # The length of a shuffle on the hips.
_HAND_STEP = 0.62  # From the balls of the feet to the hands.
_SHIN_ALLOWANCE = 0.6  # The hands of one who kneels go so much farther forward.
_HAND_ASIDE = 0.24  # From the midline to either hand.

_SEATED_HAND_WAY = -1.9  # In hand steps. With no way written, one who sits leans back on them.
# Radians by which the fingers are turned out from the front.
_FINGERS_FORWARD = 0.15
_FINGERS_BACKWARD = 2.8  # For hands that are put behind.

# Seconds.
GETTING_UP_TIME = 0.5  # From leaving the floor until a leg is free for a step or a jump.
RELEASE_LEAD = 0.2  # So long before a leg moves, what is in its way leaves the floor.
_LOADING_TIME = 0.3  # From putting the feet down until the dancer can get up on them.

_LAST_KNEE_SHARE = 0.6  # The share of a step up after which the other knee leaves the floor.


def go_down(work: Footwork, step: Step, between_balls: complex) -> None:
    """Takes a step onto the knees, the hands or the hips, from the point between the feet."""
    part = step.placings[0].part.name
    if part == "knee":
        _onto_knees(work, step)
    elif part == "hand":
        _onto_hands(work, step, between_balls)
    else:
        _sit(work, step, between_balls)


def get_up(feet: Footfalls, step: Step) -> None:
    """Lifts the knees, the hands and the hips, for a step onto the feet."""
    work = feet.work
    if not work.others:
        return
    start = step.span.start
    if work.is_held_up:
        # The feet must be down before the hands or the hips can leave the floor.
        stepped = [feet.ensure_standing(side, start, anywhere=True) for side in (0, 1)]
        if any(stepped):
            start = feet.last_landing + _LOADING_TIME
    sides = [placing.part.number for placing in step.placings]
    own_knees = [KNEES[side] for side in sides]
    if work.take_up(start - RELEASE_LEAD, *own_knees, *HANDS, HIPS):
        for side in sides:
            feet.busy_until[side] = start + GETTING_UP_TIME
    if not step.keeps_other:
        work.take_up(start + _LAST_KNEE_SHARE * step.span.lasting)


def _onto_hands(work: Footwork, step: Step, between_balls: complex) -> None:
    strides = work.strides
    end = step.span.end
    allowance = _SHIN_ALLOWANCE if any(work.is_down(knee) for knee in KNEES) else 0.0
    usual_way = _SEATED_HAND_WAY if work.is_down(HIPS) else 1
    for placing in step.placings:
        sign = placing.part.side
        way = placing.way or usual_way
        offset = _HAND_STEP * way + allowance + 1j * sign * _HAND_ASIDE
        place = between_balls + offset * strides.dancer.leg_length * strides.facing(end)
        is_behind = way.real < -0.5 * abs(way)
        yaw = strides.yaw(end) + sign * (_FINGERS_BACKWARD if is_behind else _FINGERS_FORWARD)
        work.put_down(HANDS[placing.part.number], step.span, place, yaw)


def _sit(work: Footwork, step: Step, between_balls: complex) -> None:
    """Sits down behind the feet. One who sits already shuffles, and the feet slide along."""
    strides = work.strides
    span = step.span
    leg_forward = strides.dancer.leg_length * strides.facing(span.end)
    shuffle = _SEAT_STEP * step.placings[0].way * leg_forward if work.is_down(HIPS) else 0j
    work.take_up(span.start, *KNEES)
    seat = between_balls + shuffle - _SEAT_BEHIND * leg_forward
    work.put_down(HIPS, span, seat, strides.yaw(span.end))
    for side in (0, 1):
        ball = work.feet[side][-1].last_ball + shuffle if shuffle else None
        work.change_stance(side, Level(), span, ball)


def _onto_knees(work: Footwork, step: Step) -> None:
    """A knee's place is given by its foot's, from which the engine finds where it comes down."""
    span = step.span
    was_kneeling = [work.is_down(knee) for knee in KNEES]
    work.take_up(span.start, HIPS)
    for placing in step.placings:
        side = placing.part.number
        ball = _kneeling_ball(work, step, placing, was_kneeling)
        if ball is not None:
            work.waypoints.append((span.end, ball))
        work.change_stance(side, Level(), span, ball)
        place = work.feet[side][-1].last_ball
        thigh_lean = (placing.level or Level()).bend
        work.put_down(KNEES[side], span, place, work.strides.yaw(span.end), thigh_lean)


def _kneeling_ball(
    work: Footwork, step: Step, placing: Placing, was_kneeling: list[bool]
) -> complex | None:
    """Returns where the ball of a kneeling leg's foot slides to, or None if it stays."""
    strides = work.strides
    side = placing.part.number
    other = 1 - side
    is_alone = len(step.placings) == 1
    travel = placing.way * _KNEE_STEP * strides.length
    if is_alone and not was_kneeling[other]:
        # It goes behind the foot that stands.
        travel = complex(-_KNEELING_BEHIND * strides.length, travel.imag)
    # A leg that stands comes in beside a knee that is down.
    is_joining = was_kneeling[other] and not was_kneeling[side]
    if not (travel or is_joining):
        return None
    if is_alone or is_joining:
        start = work.feet[other][-1].last_ball
        travel += 2 * strides.walking_offset(placing.part.side)
    else:
        start = work.feet[side][-1].last_ball
    return start + travel * strides.facing(step.span.end)
