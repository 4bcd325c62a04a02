"""Makes the plans of a party together, since partners decide where each other's feet go."""

from dataclasses import replace
from itertools import product

import numpy as np

from ...choreography.contacts import RELATION
from ...choreography.model import Choreography
from ...choreography.parts import Part
from ...geometry.arrays import Flags, Floats, nearest_rows
from ...motion.easing import ease
from ...motion.poses.dancer import Dancer
from ..locomotion.foot_clearance import StandingFoot, separate_feet
from .bodies import Body
from .contacts import PartyContact, contact_weights, party_contacts
from .curves.timing import rows_in, span_weights
from .footsteps.footwork import Footwork
from .footsteps.stage_places import footwork_of, standing_place
from .lifts import Lifting, is_supporting
from .partners import steering_rows, steerings
from .plan import Holds, Plan
from .promenades import with_promenades
from .spacing import Partner

# Partners move as a couple from this many seconds before a hold, until this many after it.
_HOLD_FADE_IN = 0.5
_HOLD_FADE_OUT = 0.3
# A step can take up a change of place that comes within this many seconds of it.
_STEPPING_REACH = 1.2
_TRACK_INTERVAL = 0.025  # Seconds.


def plans_of(dancers: list[Dancer], dances: list[Choreography], times: Floats) -> list[Plan]:
    """Return a finished plan for each dancer of a party.

    The `dances` are in seconds, and their contacts name partners by their indices in these lists.
    """
    lifting = Lifting(dancers, with_promenades(dances), float(times[-1]))
    dances = lifting.dances
    contacts = party_contacts(dances)
    partner_holds = _partner_holds(contacts, len(dances), times)
    fixed = [each for each in contacts if not is_supporting(each.contact)]
    holds = map(Holds, partner_holds, _partner_holds(fixed, len(dances), times))
    plans = [
        Plan(dancer, dance, times, own)
        for dancer, dance, own in zip(dancers, dances, holds, strict=True)
    ]
    for lift in lifting.lifts:
        plans[lift.bearer].lifts.append(lift)

    # Partners take steps of one length, which the shortest legs decide.
    leg_length = min(dancer.leg_length for dancer in dancers)
    strides = [plan.strides(leg_length) for plan in plans]
    planned = [
        footwork_of(plan.dance, plan.agenda, own_strides)
        for plan, own_strides in zip(plans, strides, strict=True)
    ]

    # Those who hold each other then take their steps again, steered to keep together.
    if any(one != other and not contact.is_spaced for one, other, contact in contacts):
        partners = [
            _as_partner(plan, footwork) for plan, (footwork, _) in zip(plans, planned, strict=True)
        ]
        for member, steering in steerings(partners, lifting.lifts, times).items():
            plan = plans[member]
            plan.steering = steering
            steered = replace(strides[member], lead=steering.lead)
            planned[member] = footwork_of(plan.dance, plan.agenda, steered)

    limbs_in_contact = _limbs_in_contact(contacts, len(dances), times)
    for member, plan in enumerate(plans):
        footwork, troubles = planned[member]
        plan.add_footwork(footwork, troubles + lifting.troubles[member], limbs_in_contact[member])
    _separate_feet(plans, contacts)
    for plan, (footwork, _) in zip(plans, planned, strict=True):
        plan.floor.put_in_room(footwork.floor_places, plan.front, plan.support_tracks)
    return plans


def track_of(dancer: Dancer, dance: Choreography, moments: Floats) -> tuple[list[complex], Floats]:
    """Return where a dancer who is alone stands at these rising times, and the way they face."""
    times = np.arange(0, moments[-1] + 1, _TRACK_INTERVAL)
    nothing = np.zeros_like(times)
    goals = [goal for goal in dance.goals if goal.part.limb.name != "arm"]
    plan = Plan(dancer, replace(dance, goals=goals, contacts=[]), times, Holds(nothing, nothing))
    footwork, _ = footwork_of(plan.dance, plan.agenda, plan.strides(dancer.leg_length))
    return [standing_place(footwork, moment) for moment in moments], plan.front.at(moments)


def _partner_holds(contacts: list[PartyContact], dancer_count: int, times: Floats) -> Floats:
    """Return (dancers, N): how fully each dancer is joined to a partner, from 0 to 1."""
    holds = np.zeros((dancer_count, len(times)))
    for member, other_member, contact in contacts:
        if other_member != member and contact.kind != RELATION:
            rows, weights = span_weights(times, contact.span, _HOLD_FADE_IN, _HOLD_FADE_OUT)
            couple = [member, other_member]
            holds[couple, rows] = np.maximum(holds[couple, rows], weights)
    return holds


def _limbs_in_contact(
    contacts: list[PartyContact], dancer_count: int, times: Floats
) -> list[dict[Part, Floats]]:
    """Return for each dancer, by limb, an (N,) weight of how fully that limb is in a contact."""
    by_dancer: list[dict[Part, Floats]] = [{} for _ in range(dancer_count)]
    for member, other_member, contact in contacts:
        limbs = [(member, contact.part.limb)]
        # A limb that is only pointed at is not engaged by that.
        if contact.kind != RELATION:
            limbs.append((other_member, contact.other.limb))
        rows, weights = contact_weights(contact, times)
        for owner, limb in limbs:
            engagement = by_dancer[owner].setdefault(limb, np.zeros_like(times))
            engagement[rows] = np.maximum(engagement[rows], weights)
    return by_dancer


def _as_partner(plan: Plan, footwork: Footwork) -> Partner:
    """Return what steering needs to know of a dancer, as if that dancer were alone."""
    times = plan.times[steering_rows(plan.times)]
    upper_body = plan.upper_body(times, plan.trunk.at(times))
    return Partner(
        body=Body(plan.dancer, upper_body),
        yaws=plan.front.at(times),
        track=footwork.middle(times),
        contacts=plan.dance.contacts,
        stepping=_stepping(footwork, times),
        on_one_foot=_on_one_foot(footwork, times),
    )


def _stepping(footwork: Footwork, times: Floats) -> Floats:
    """Return a weight that is 1 about each landing, and 0 where the feet stay put."""
    landings = np.sort([stance.land for stances in footwork.feet for stance in stances])
    waits = np.abs(times - landings[nearest_rows(landings, times)])
    return ease(2 - 2 * waits / _STEPPING_REACH)


def _on_one_foot(footwork: Footwork, times: Floats) -> Flags:
    down = np.zeros(len(times))
    for stances in footwork.feet:
        for stance in stances:
            down[rows_in(times, stance.land, stance.lift)] += 1
    return np.equal(down, 1)


def _separate_feet(plans: list[Plan], contacts: list[PartyContact]) -> None:
    """Move any foot that would stand in a partner's, and then any that would stand in its twin."""
    feet = [StandingFoot.both(plan.dancer, plan.support_tracks) for plan in plans]
    couples = {
        (min(member, other_member), max(member, other_member))
        for member, other_member, contact in contacts
        if contact.partner is not None
    }
    for first, second in sorted(couples):
        for foot, other_foot in product(feet[first], feet[second]):
            separate_feet(foot, other_foot)
    for left, right in feet:
        separate_feet(left, right)
