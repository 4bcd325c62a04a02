"""The blend weights that say how fully each of a dancer's behaviours acts in each sample."""

from typing import NamedTuple

import numpy as np

from ...choreography.contacts import Contact
from ...choreography.model import Choreography
from ...choreography.parts import ARM_PARTS, FLOOR, Part
from ...geometry.arrays import Floats
from ...motion.easing import ease
from .agenda import Agenda
from .curves.timing import rows_in, span_weights
from .floor.floor_plan import FloorPlan
from .footsteps import free_legs
from .footsteps.footwork import Footwork

# Each weight fades in or out over this many seconds.
_STARTING_POISE_FADE = 0.25
_PLIE_FADE = 0.3
_FLOOR_TOUCH_FADE_IN = 0.3
_FLOOR_TOUCH_FADE_OUT = 0.2
_ARM_SWING_FADE = 0.4
_UPRIGHTNESS_FADE = 0.6

# Poise is `ease(gain * calm - offset)`, so it only begins once the dancer is a sixth calm.
_POISE_GAIN = 1.2
_POISE_OFFSET = 0.2
# A touching foot lets go this many times as fast as poise is lost, before the body can drag it.
_RELEASE_GAIN = 20
# An arm regains its freedom this many times as fast as the weight of its contact falls.
_ARM_FREEDOM_GAIN = 2.5
# A touch of the floor is not made if it begins within this many seconds of a take-off.
_TAKE_OFF_TOLERANCE = 0.05


class BlendWeights(NamedTuple):
    """Each weight is an (N,) array that goes from 0 to 1. A list has the left's and the right's."""

    poise: Floats  # The body is balanced at rest over its supports, and is not travelling.
    plie: Floats  # It is near a written position that has a bent standing knee.
    floor_touch: list[Floats]  # The leg's gesture touches the floor, as in a tendu.
    floor_release: list[Floats]  # That foot has let go of the floor, since the body is setting off.
    arm_freedom: list[Floats]  # The arm is in no contact, and no floor work or tumble.
    arm_swing: list[Floats]  # The arm swings with the steps.


def blend_weights(
    floor: FloorPlan,
    agenda: Agenda,
    times: Floats,
    footwork: Footwork,
    in_contact: dict[Part, Floats],
) -> BlendWeights:
    """Return the weights for a whole dance.

    `in_contact` has an (N,) weight for each limb that is ever in a contact, of how fully it is.
    """
    dance = floor.dance
    position_times = [step.span.end for step in dance.steps if step.keeps_other]
    calm = free_legs.calm(times, footwork, position_times)
    poise = ease(_POISE_GAIN * calm - _POISE_OFFSET)
    if not dance.is_under_way:
        # A dancer who starts on the feet and at rest is poised, however soon the first step comes.
        poise = np.maximum(poise, 1 - ease((times - times[0]) / _STARTING_POISE_FADE))

    weights = BlendWeights(poise, _plie(dance, times), [], [], [], [])
    for side in (-1, 1):
        touches = _floor_touches(dance, side)
        weights.floor_touch.append(_floor_touch(times, touches))
        weights.floor_release.append(_floor_release(times, touches, poise))

        contact = in_contact.get(Part("arm", side), np.zeros_like(times))
        freedom = np.minimum(ease(_ARM_FREEDOM_GAIN * (1 - contact)), _uprightness(floor, times))
        weights.arm_freedom.append(freedom)
        weights.arm_swing.append(_arm_swing(dance, agenda, times, side, calm) * freedom)
    return weights


def trunk_freedom(floor: FloorPlan, times: Floats, partner_hold: Floats) -> Floats:
    """Return (N,): 1 for a dancer on the feet and alone, and 0 in floor work or a partner's hold.

    There the trunk has a job of its own, and does not accompany the limbs.
    """
    return np.minimum(ease(1.0 - partner_hold), _uprightness(floor, times))


def _uprightness(floor: FloorPlan, times: Floats) -> Floats:
    """Return (N,): 0 on the floor and in a tumble, and 1 well away from those."""
    upright = 1 - floor.nearness(times, _UPRIGHTNESS_FADE)
    for tumble in floor.dance.tumbles:
        rows, weights = span_weights(times, tumble.span, _UPRIGHTNESS_FADE, _UPRIGHTNESS_FADE)
        upright[rows] = np.minimum(upright[rows], 1 - weights)
    return upright


def _plie(dance: Choreography, times: Floats) -> Floats:
    """Return a weight that peaks as each change of level arrives at a bent knee."""
    plie = np.zeros_like(times)
    for step in dance.steps:
        is_change_of_level = step.keeps_other and step.span.lasting
        bends = any(placing.level and placing.level.bend for placing in step.placings)
        if is_change_of_level and bends:
            arrival = step.span._replace(start=step.span.end)
            rows, weights = span_weights(times, arrival, _PLIE_FADE, _PLIE_FADE)
            plie[rows] = np.maximum(plie[rows], weights)
    return plie


def _floor_touches(dance: Choreography, side: int) -> list[Contact]:
    """Return one leg's touches of the floor, but for any that begin just as the dancer jumps."""
    leg = Part("leg", side)
    take_offs = np.array([flight.span.start for flight in dance.flights])
    touches = []
    for contact in dance.contacts:
        if contact.other == FLOOR and contact.part.limb == leg:
            is_at_take_off = np.abs(take_offs - contact.span.start) < _TAKE_OFF_TOLERANCE
            if not is_at_take_off.any():
                touches.append(contact)
    return touches


def _floor_touch(times: Floats, touches: list[Contact]) -> Floats:
    touching = np.zeros_like(times)
    for touch in touches:
        rows, weights = span_weights(times, touch.span, _FLOOR_TOUCH_FADE_IN, _FLOOR_TOUCH_FADE_OUT)
        touching[rows] = np.maximum(touching[rows], weights)
    return touching


def _floor_release(times: Floats, touches: list[Contact], poise: Floats) -> Floats:
    """Return a weight that rises during a touch as soon as the poise falls from its peak."""
    release = np.zeros_like(times)
    for touch in touches:
        rows = rows_in(times, touch.span.start, touch.span.end + _FLOOR_TOUCH_FADE_OUT)
        poise_lost = np.maximum.accumulate(poise[rows]) - poise[rows]
        release[rows] = ease(_RELEASE_GAIN * poise_lost)
    return release


def _arm_swing(
    dance: Choreography, agenda: Agenda, times: Floats, side: int, calm: Floats
) -> Floats:
    """Return how fully a free arm swings: while the dancer travels, until its first goal."""
    if dance.style.is_plain:
        return np.zeros_like(times)
    first_goal = min((goal.span.start for goal in agenda.of(side, *ARM_PARTS)), default=np.inf)
    since_goal: Floats = times - first_goal
    unwritten = ease(1.0 - since_goal / _ARM_SWING_FADE)
    travelling = ease(2.0 * (1.0 - calm))
    return unwritten * travelling
