"""All that is settled once for a dancer's whole Choreography. Times are in seconds.

A plan has the curves of the joints, the footholds, and a few numbers for each sample. It is quick
to make. The costly part, which is posing the body, is done from it window by window.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from ...choreography.contacts import RELATION, Contact
from ...choreography.goals import Facing
from ...choreography.model import Choreography
from ...choreography.parts import ARM_PARTS, FLOOR, LEG_PARTS, Part
from ...choreography.spans import Span
from ...choreography.supports import SPIN
from ...geometry.arrays import Flags, Floats
from ...geometry.rotations import X, Z, about
from ...motion.easing import ease
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ..locomotion.foot_clearance import Standing, part_feet
from ..locomotion.supports import FEET, HANDS, HIPS, Swivel, on_samples, stays_of
from . import contacts, partners
from .agenda import Agenda, Trouble, is_twisting
from .bodies import Body
from .curves.facing import Front, pivots_of
from .curves.joint_curves import Axes
from .curves.timing import rows_in, window
from .footsteps import free_legs
from .footsteps.footwork import Footwork
from .footsteps.stage_places import footwork_of
from .footsteps.strides import Strides
from .limbs import LimbCurves, hanging
from .trunk import Bearing, Trunk

_ON_ALL_FOURS = np.radians(75)
_SETTING_OFF = 0.25  # seconds in which the poise of the starting position may be given up
_HAND = 0.3  # against its arm
_CLEARING = 0.06  # seconds in which a foot is too near the floor to be drawn to a contact
_JOINING = 0.22  # seconds that it needs from the floor to a contact
_SHORT_SWING = 1.0  # seconds; a window's margin holds the whole of one


class Plan:
    """It settles what is above the waist when it is made, since partners need that."""

    def __init__(self, dancer: Dancer, dance: Choreography, times: Floats, holding: Floats) -> None:
        """`dance` is in seconds. `holding` is, by sample, how fully it is joined to a partner."""
        self.dancer, self.dance, self.times = dancer, dance, times
        self.agenda = Agenda(dance.goals)
        self.front = Front(dance, times, holding)
        self.spins = pivots_of(dance, SPIN).at(times)
        self.trunk = Trunk(dancer, dance, self.agenda, self.front)
        self.arms = [
            LimbCurves(arm, dance, self.agenda, self.trunk.axes, dancer.hanging_spread(arm))
            for arm in dancer.arms
        ]
        self.steering: partners.Steering | None = None

    def strides(self, length: float) -> Strides:
        """For steps that are measured by a leg of this length."""
        axes, turnouts = Axes(self.trunk.fronts, self.trunk.fronts, self.trunk.pelvis), []
        for leg in self.dancer.legs:
            goals = self.agenda.of(leg.side, *LEG_PARTS[:2])
            # Only where a leg is told to face somewhere does its turnout depend on where it points.
            if not any(isinstance(goal, Facing) for goal in goals):
                goals = list(filter(is_twisting, goals))
            turnouts.append(LimbCurves(leg, self.dance, Agenda(goals), axes).twist.at(self.times))
        return Strides(self.dancer, self.front, turnouts, length)

    def finish(self, work: Footwork, troubles: list[Trouble], held: dict[Part, Floats]) -> None:
        """Settles the legs. `held` is, by limb and sample, how fully it is in a contact."""
        dancer, times, agenda = self.dancer, self.times, self.agenda
        self.supports = on_samples(work.supports(), times)
        swivels = [Swivel(self.front.pivoting, each) for each in work.strides.turnouts]
        self.stays = stays_of(dancer, self.supports, times, swivels)
        calm = free_legs.calm(times, work, [e.span.end for e in self.dance.steps if e.keeps_other])
        self.poised = ease(1.2 * calm - 0.2)
        if not (self.dance.is_under_way or work.others):
            self.poised = np.maximum(self.poised, 1 - ease((times - times[0]) / _SETTING_OFF))
        self.in_plie = self._in_plie()
        self.pitch, self.seated = self._pitch(), self._seated()

        spells = {
            side: list(free_legs.spells_of(stances, agenda.freeing(side)))
            for side, stances in zip((-1, 1), work.feet, strict=True)
        }
        own = [goal for side in spells for goal in agenda.of(side, *LEG_PARTS)]
        returns = [goal for side in spells for goal in free_legs.returns(side, spells[side])]
        fronts, carrier = self.trunk.fronts, self.trunk.fronts
        if self.pitch.any():
            carrier = fronts.carrying(lambda some: about(X, np.interp(some, times, self.pitch)))
        legs_agenda, axes = Agenda(own + returns), Axes(carrier, fronts, self.trunk.pelvis)
        self.legs = [LimbCurves(leg, self.dance, legs_agenda, axes) for leg in dancer.legs]
        self.at_goals = [free_legs.at_goals(times, side, spells[side], agenda) for side in spells]
        self.touching = [self._touching(side) for side in spells]
        self.releasing = [self._releasing(side) for side in spells]
        self.free_arms = [
            self._freedom(side, held.get(Part("arm", side), 0 * times)) for side in spells
        ]
        self.swinging = [self._swinging(side, calm) for side in spells]
        self.may_cut = self._may_cut()
        limbs = self.arms + self.legs
        self.troubles = troubles + self.trunk.troubles + [t for e in limbs for t in e.troubles]
        self.curves = self.trunk.curves + [curve for each in limbs for curve in each.curves]

    def upper_body(self, times: Floats, bearing: Bearing, give: Floats | None = None) -> Poses:
        poses = self.trunk.poses(times, bearing, give)
        for curves in self.arms:
            arm, links = curves.limb, curves.at(times)
            # The fingers of a rounded arm come in farther than its wrist.
            inward = arm.side * (links.lower(arm) @ links.end)[:, 0, 1].clip(-1, 1)
            spread = _HAND * inward.clip(0) * hanging(links.upper) * curves.ease_at(times)
            upper = bearing.chest @ about(Z, arm.side * spread) @ links.upper
            self.dancer.place_links(poses, arm, upper, links.bend, links.end)
        return poses

    def once_free(self, contact: Contact) -> Contact:
        """A foot sets off to its contact only when it has lifted, and is back before it lands."""
        if contact.part.limb.name != "leg":
            return contact
        stay, span = self.stays[FEET[contact.part.number]], contact.span
        middle = (span.start + min(span.end, self.times[-1])) / 2
        lift = stay.ends[stay.ends <= middle].max(initial=-np.inf)
        land = stay.starts[stay.starts >= middle].min(initial=np.inf)
        if lift > span.start - _CLEARING:
            span = span._replace(start=min(lift + _JOINING, middle))
        if land < span.end + _CLEARING and not contact.site:
            span = span._replace(end=max(land - _JOINING, middle))
        start, end = (contact.within or Span(-np.inf, np.inf))[:2]
        within = Span(max(start, lift + _CLEARING), min(end, land - _CLEARING))
        return contact._replace(span=span, within=within)

    def _in_plie(self) -> Floats:
        """By sample, how near it is to a position that has a bent standing knee."""
        nearness = 0 * self.times
        for span, placings, keeps_other, *_ in self.dance.steps:
            if keeps_other and span.lasting and any(e.level and e.level.bend for e in placings):
                rows, own = window(self.times, span._replace(start=span.end), 0.3, 0.3)
                nearness[rows] = np.maximum(nearness[rows], own)
        return nearness

    def _pitch(self) -> Floats:
        """About how far the hands will tip the hips over. A gesture is aimed against that."""
        hands = [self.stays[hand] for hand in HANDS if hand in self.stays]
        if not hands:
            return 0 * self.times
        on_hands = np.any([(each.since > -0.05) & (each.until > 0) for each in hands], axis=0)
        if HIPS in self.stays:
            on_hands &= ~self.stays[HIPS].down
        feet = [self.stays[foot] for foot in FEET]
        on_feet = np.any([each.down & (each.until > 0.3) for each in feet], axis=0)
        return np.where(on_hands, np.where(on_feet, _ON_ALL_FOURS, np.pi), 0.0)

    def _seated(self) -> Floats:
        return self.stays[HIPS].nearness(0.3) if HIPS in self.stays else 0 * self.times

    def _touching(self, side: int) -> Floats:
        """By sample, how fully that leg's gesture touches the floor."""
        touching = 0 * self.times
        for each in self._floor_touches(side):
            rows, own = window(self.times, each.span, 0.3, 0.2)
            touching[rows] = np.maximum(touching[rows], own)
        return touching

    def _releasing(self, side: int) -> Floats:
        """By sample, how far a foot has let go of the floor, as the body would drag it."""
        releasing = 0 * self.times
        for each in self._floor_touches(side):
            rows = rows_in(self.times, each.span.start, each.span.end + 0.2)
            releasing[rows] = ease(
                20 * (np.maximum.accumulate(self.poised[rows]) - self.poised[rows])
            )
        return releasing

    def _floor_touches(self, side: int) -> list[Contact]:
        """Without those that would be made just as the dancer leaves the floor."""
        leg, take_offs = Part("leg", side), np.array([e.span.start for e in self.dance.flights])
        own = (e for e in self.dance.contacts if e.other == FLOOR and e.part.limb == leg)
        return [e for e in own if not (np.abs(take_offs - e.span.start) < 0.05).any()]

    def _freedom(self, side: int, held: Floats) -> Floats:
        """By sample, how free an arm is of the floor and of its contacts."""
        is_free: Floats = ease(2.5 * (1 - held))
        if (hand := HANDS[side > 0]) in self.stays:
            is_free = np.minimum(is_free, 1 - self.stays[hand].nearness(0.6))
        for tumble in self.dance.tumbles:
            rows, weight = window(self.times, tumble.span, 0.6, 0.6)
            is_free[rows] = np.minimum(is_free[rows], 1 - weight)
        return is_free

    def _swinging(self, side: int, calm: Floats) -> Floats:
        """By sample, how fully an arm swings with the steps. It does so until its first goal."""
        if self.dance.style.is_plain:
            return 0 * self.times
        first = min((goal.span.start for goal in self.agenda.of(side, *ARM_PARTS)), default=np.inf)
        is_unwritten = ease((self.times - first) / -0.4 + 1.0)
        return is_unwritten * ease(calm * -2.0 + 2.0) * self.free_arms[side > 0]

    def _may_cut(self) -> Flags:
        """By sample, whether a window can begin or end there and still know what it needs."""
        may_cut: Flags = np.any([stay.down for stay in self.stays.values()], axis=0)
        for foot, at_goal in zip(FEET, self.at_goals, strict=True):
            known = np.concatenate(
                [[-np.inf], self.times[self.stays[foot].down | at_goal], [np.inf]]
            )
            after = np.searchsorted(known, self.times)
            may_cut &= (known[after] == self.times) | (
                known[after] - known[after - 1] < _SHORT_SWING
            )
        for tumble in self.dance.tumbles:
            may_cut[rows_in(self.times, *tumble.span[:2])] = False
        may_cut[[0, -1]] = True
        return may_cut


def plans_of(dancers: list[Dancer], dances: list[Choreography], times: Floats) -> list[Plan]:
    """For a party, whose contacts name each other by their places in it."""
    every, holding = contacts.in_order(dances), np.zeros((len(dances), len(times)))
    held: list[dict[Part, Floats]] = [{} for _ in dances]
    for number, contact in every:
        whose = number if contact.partner is None else contact.partner
        limbs = [(number, contact.part.limb), (whose, contact.other.limb)]
        rows, weight = contacts.weight_of(contact, times)
        for dancer, limb in limbs[: 1 if contact.kind == RELATION else 2]:
            own = held[dancer].setdefault(limb, 0 * times)
            own[rows] = np.maximum(own[rows], weight)
        if whose != number and contact.kind != RELATION:
            rows, weight = window(times, contact.span, 0.5, 0.3)
            holding[[number, whose], rows] = np.maximum(holding[[number, whose], rows], weight)
    plans = [
        Plan(*each) for each in zip(dancers, dances, [times] * len(dances), holding, strict=True)
    ]

    # Partners take steps of one length, and then take them again, steered.
    strides = [plan.strides(min(each.leg_length for each in dancers)) for plan in plans]
    works = [footwork_of(p.dance, p.agenda, own) for p, own in zip(plans, strides, strict=True)]
    if holding.any():
        company = [_partner(plan, work) for plan, (work, _) in zip(plans, works, strict=True)]
        for number, steering in partners.steerings(company, times).items():
            plan, steered = plans[number], replace(strides[number], lead=steering.lead)
            plan.steering, works[number] = steering, footwork_of(plan.dance, plan.agenda, steered)
    for plan, (work, troubles), limbs_held in zip(plans, works, held, strict=True):
        plan.finish(work, troubles, limbs_held)
    feet = [Standing.both(plan.dancer, plan.stays) for plan in plans]
    couples = {tuple(sorted((n, each.partner))) for n, each in every if each.partner is not None}
    across = [pair for a, b in sorted(couples) for pair in product(feet[a], feet[b])]
    for one, other in [*across, *feet]:
        part_feet(one, other)
    return plans


def _partner(plan: Plan, work: Footwork) -> partners.Partner:
    times = plan.times[partners.coarse_rows(plan.times)]
    body = Body(plan.dancer, plan.upper_body(times, plan.trunk.at(times)))
    return partners.Partner(body, plan.front.at(times), work.middle(times), plan.dance.contacts)
