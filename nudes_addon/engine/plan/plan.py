"""All that is settled once for one dancer's whole Choreography.

A plan has the curves of the joints, the supports, and a few numbers for each sample. It is quick
to make. The costly part, which is posing the body, is done from it window by window in `guide`.
"""

from typing import NamedTuple

import numpy as np

from ...choreography.contacts import Contact
from ...choreography.goals import Facing, Goal
from ...choreography.model import Choreography
from ...choreography.parts import LEG_PARTS, Part
from ...choreography.spans import Span
from ...geometry.arrays import Flags, Floats
from ...geometry.rotations import Z, about
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ..accompaniment.gaze import toward_audience
from ..accompaniment.leeway import Leeway, arrivals_of, efforts_of
from ..locomotion.flight import jump_nearness
from ..locomotion.supports import (
    FEET,
    Swivel,
    airborne_intervals,
    snap_to_samples,
    support_tracks_of,
)
from .agenda import Agenda, Trouble, is_twisting
from .barre import engagement, plan_barre
from .blend_weights import blend_weights, trunk_freedom
from .curves.facing import Front
from .curves.frames import MovingFrame, ReferenceFrames
from .curves.rotation_curve import Curve
from .curves.timing import rows_in
from .floor.floor_plan import FloorPlan
from .footsteps import free_legs
from .footsteps.footwork import Footwork
from .footsteps.strides import FloorTravel, Strides
from .lifts import Lift
from .limbs.limb_curves import LimbCurves
from .limbs.links import hanging_weight
from .partners import Steering
from .trunk.spine import pose_trunk
from .trunk.trunk import Trunk, TrunkFrames

# A hanging arm is held out by this many more radians for a hand that points straight inward.
_SPREAD_FOR_HAND = 0.3

# For this many seconds after it lifts or before it lands, a foot is too low to go to a contact.
_FOOT_CLEARING_TIME = 0.06
# It needs this many seconds to go between the floor and a contact.
_FOOT_TRAVEL_TIME = 0.22

# The hips answer a shift of weight from foot to foot in this many seconds.
_WEIGHT_SHIFT_TIME = 0.3

# A window may end in a leg's swing if that takes less than this many seconds, since the window's
# margin then holds the whole swing.
_SHORT_SWING = 1.0


class Holds(NamedTuple):
    """How fully a dancer is joined to a partner, from 0 to 1, in N samples."""

    any_kind: Floats
    fixed: Floats  # This leaves out a supporting hold, in which the dancer can turn alone.


class Plan:
    """One dancer's plan. It is made in two stages, which `party.plans_of` runs.

    The constructor settles the facing, the trunk and the arms, since those decide where partners
    must stand. Once the footwork is known, `add_footwork` settles the rest.

    Attributes:
        dancer: The figure that dances.
        floor: Its floor work.
        dance: The rest of its Choreography, in seconds.
        times: (N,) the times of all the samples.
        agenda: The goals of the dance, but for those that the legs have on the floor.
        floor_legs: The curves of those.
        all_goals: Both kinds together.
        front: The facing.
        trunk: The curves of the trunk.
        arms: The curves of each arm.
        steering: Where partners need the dancer to be, if there are any.
        lifts: Those in which this dancer is the bearer.

    Attributes that `add_footwork` sets:
        support_tracks: The track of each foot, by its name in FEET.
        barre: Where the barre is and when it is held, or None if there is none.
        weights: The blend weights.
        leeway: The room that the score leaves for accompaniment, or None if its style has none.
        legs: The curves of each leg's gestures.
        is_leg_at_goal: For each leg, (N,) whether it is free, and at a goal or passing through one.
        is_window_boundary: (N,) whether a window may begin or end at the sample.
        troubles: The warnings that planning has raised.
    """

    def __init__(self, dancer: Dancer, dance: Choreography, times: Floats, holds: Holds) -> None:
        self.dancer = dancer
        self.floor = FloorPlan(dancer, dance)
        self.dance = dance = self.floor.dance
        self.times = times
        self._partner_hold = holds.any_kind
        self.agenda = Agenda(self.floor.upright_goals)
        self.all_goals = Agenda(dance.goals) if self.floor.spells else self.agenda
        self.front = Front(dance, times, holds.fixed)
        self.trunk = Trunk(dancer, dance, self.agenda, self.front, self.floor)
        self.arms = [
            LimbCurves(arm, dance, self.agenda, self.trunk.chest_frames, dancer.hanging_spread(arm))
            for arm in dancer.arms
        ]
        self.floor_legs = self._floor_legs() if self.floor.spells else []
        self.steering: Steering | None = None
        self.lifts: list[Lift] = []

    @property
    def curves(self) -> list[Curve]:
        """The curves of all the joints, in an order that is the same for every plan."""
        curves = self.trunk.curves
        for limb in self.arms + self.legs + self.floor_legs:
            curves += limb.curves
        return curves + [claims.own for claims in self.floor.claims.values()]

    def _floor_legs(self) -> list[LimbCurves]:
        """A leg that is not stood on is carried by the pelvis."""
        agenda = Agenda(self.floor.leg_goals)
        front = MovingFrame(self.trunk.sign_frame.at, agenda.key_times)
        pelvis = MovingFrame(self.trunk.carried_pelvis.at, agenda.key_times)
        frames = ReferenceFrames(parent=pelvis, front=front, body=pelvis)
        return [LimbCurves(leg, self.dance, agenda, frames) for leg in self.dancer.legs]

    def strides(self, leg_length: float) -> Strides:
        """Return what the footstep planner needs, for steps that are scaled to this leg length."""
        upright = self.trunk.front_frame
        frames = ReferenceFrames(parent=upright, front=upright, body=self.trunk.pelvis_frame)
        turnouts = []
        for leg in self.dancer.legs:
            goals = self.agenda.of(leg.side, "leg", "thigh")
            # Only where a leg is told to face somewhere does its turnout depend on where it points.
            if not any(isinstance(goal, Facing) for goal in goals):
                goals = [goal for goal in goals if is_twisting(goal)]
            curves = LimbCurves(leg, self.dance, Agenda(goals), frames)
            turnouts.append(curves.ball.twist.at(self.times))
        step_length = self.dance.style.step_length
        travels = [FloorTravel(*each) for each in self.floor.travels()]
        return Strides(self.dancer, self.front, turnouts, leg_length, step_length, None, travels)

    def add_footwork(
        self, footwork: Footwork, troubles: list[Trouble], in_contact: dict[Part, Floats]
    ) -> None:
        """Settle the supports, the legs' gestures and the blend weights.

        Args:
            footwork: Where and when each part bears weight.
            troubles: The warnings that came with the footwork.
            in_contact: For each limb that is ever in a contact, (N,) how fully it is.
        """
        times = self.times
        supports = snap_to_samples(footwork.supports(), times)
        swivels = [Swivel(self.front.pivoting, turnout) for turnout in footwork.strides.turnouts]
        self.support_tracks = support_tracks_of(self.dancer, supports, times, swivels)
        self.barre = plan_barre(self.dancer, self.dance, times, self.front.yaws, footwork)
        in_contact = in_contact | self._arms_at_barre(in_contact)
        self.weights = blend_weights(self.floor, self.agenda, times, footwork, in_contact)
        is_accompanied = self.dance.style.is_accompanied and not self.dance.is_literal
        self.leeway = self._leeway() if is_accompanied else None
        self.add_leg_gestures(footwork)
        self.is_window_boundary = self._window_boundaries()

        self.troubles = troubles + self.floor.troubles + self.trunk.troubles
        for limb in self.arms + self.legs + self.floor_legs:
            self.troubles += limb.troubles

    def supports(self, rows: slice, is_planted: bool = False) -> dict[str, Flags]:
        """Return when each support is down in these rows, or else is meant to keep its place."""
        times = self.times[rows]
        supports = self.floor.supports(times, is_planted)
        is_upright = np.ones(len(times), dtype=bool)
        for _, spell_rows in self.floor.during(times):
            is_upright[spell_rows] = False
        for tumble in self.dance.tumbles if is_planted else ():
            is_upright[rows_in(times, tumble.span.start, tumble.span.end)] = False
        for foot, whole_track in self.support_tracks.items():
            track = whole_track.only(rows)
            is_down = track.down & is_upright & ~(is_planted & (track.sliding >= 1e-9))
            supports[foot] = supports.get(foot, False) | is_down
        return supports

    def upper_body(
        self, times: Floats, frames: TrunkFrames, pelvis_yield: Floats | None = None
    ) -> Poses:
        """Return the poses of the trunk and the arms. The arguments are those of `pose_trunk`.

        The arms keep their directions against `frames.chest`. Whatever `pose_trunk` adds to the
        spine moves their shoulder joints, but does not turn them.
        """
        poses = pose_trunk(self.trunk, times, frames, pelvis_yield)
        for curves in self.arms:
            arm = curves.limb
            links, hand = curves.at(times)
            # The fingers of a rounded arm come in farther than its wrist, and must clear the thigh.
            hand_inward = arm.side * (links.lower(arm) @ hand)[:, 0, 1].clip(-1, 1)
            spread = _SPREAD_FOR_HAND * hand_inward.clip(0) * hanging_weight(links.upper)
            spread = spread * curves.freedom_to_spread(times)
            upper = frames.chest @ about(Z, arm.side * spread) @ links.upper
            self.dancer.place_links(poses, arm, upper, links.bend, hand)
        return poses

    def fitted_between_steps(self, contact: Contact) -> Contact:
        """Return a leg's contact, retimed to fall while its foot is off the floor.

        The foot sets off to the contact only when it has lifted, and is back before it lands. The
        contact of any other part is returned as it is.
        """
        if contact.part.limb.name != "leg":
            return contact
        track = self.support_tracks[FEET[contact.part.number]]
        span = contact.span
        middle = (span.start + min(span.end, self.times[-1])) / 2
        lift = track.ends[track.ends <= middle].max(initial=-np.inf)
        land = track.starts[track.starts >= middle].min(initial=np.inf)
        if lift > span.start - _FOOT_CLEARING_TIME:
            span = span._replace(start=min(lift + _FOOT_TRAVEL_TIME, middle))
        if land < span.end + _FOOT_CLEARING_TIME:
            # A foot at a written place on the other leg leaves it as soon as the step needs.
            earliest_end = span.start if contact.site else middle
            span = span._replace(end=max(land - _FOOT_TRAVEL_TIME, earliest_end))

        allowed = contact.within or Span(-np.inf, np.inf)
        earliest = max(allowed.start, lift + _FOOT_CLEARING_TIME)
        latest = min(allowed.end, land - _FOOT_CLEARING_TIME)
        return contact._replace(span=span, within=Span(earliest, latest))

    def _arms_at_barre(self, in_contact: dict[Part, Floats]) -> dict[Part, Floats]:
        """Return (N,) for each arm: how fully the barre, or else a contact, takes it up."""
        if not self.barre:
            return {}
        arms = (Part("arm", side) for side in (-1, 1))
        return {
            arm: np.maximum(engagement(self.times, is_wanted), in_contact.get(arm, 0.0))
            for arm, is_wanted in zip(arms, self.barre.is_wanted, strict=True)
        }

    def _leeway(self) -> Leeway:
        left, right = (self.support_tracks[foot] for foot in FEET)
        poise = self.weights.poise
        left_is_low, right_is_low = (
            np.maximum(foot.nearness(_WEIGHT_SHIFT_TIME), touch) > 0
            for foot, touch in zip((left, right), self.weights.floor_touch, strict=True)
        )
        airborne = airborne_intervals(list(self.support_tracks.values()))
        jumping = jump_nearness(self.times, airborne, _WEIGHT_SHIFT_TIME, _WEIGHT_SHIFT_TIME)
        weight_side = right.load(_WEIGHT_SHIFT_TIME) - left.load(_WEIGHT_SHIFT_TIME)
        return Leeway(
            freedom=trunk_freedom(self.floor, self.times, self._partner_hold),
            planted=((poise > 0) & left_is_low & right_is_low).astype(float),
            epaulement=self.dance.style.epaulement * toward_audience(self.front.yaws),
            standing_side=(1 - poise) * (1 - jumping) * weight_side,
            efforts=efforts_of(self.agenda.goals, self.times),
            arrivals=arrivals_of(self.agenda.goals, self.times),
        )

    def add_leg_gestures(self, footwork: Footwork) -> None:
        """Set `legs` and `is_leg_at_goal`. Each step adds goals that cancel its leg's gesture."""
        written: list[Goal] = []
        returns: list[Goal] = []
        self.is_leg_at_goal: list[Flags] = []
        for side, stances in zip((-1, 1), footwork.feet, strict=True):
            spells = list(free_legs.free_phases(stances, self.agenda.leg_gestures(side)))
            written.extend(self.agenda.of(side, *LEG_PARTS))
            returns.extend(free_legs.returns(side, spells))
            self.is_leg_at_goal.append(free_legs.at_goals(self.times, side, spells, self.agenda))

        upright = self.trunk.front_frame
        frames = ReferenceFrames(parent=upright, front=upright, body=self.trunk.pelvis_frame)
        agenda = Agenda(written + returns)
        self.legs = [LimbCurves(leg, self.dance, agenda, frames) for leg in self.dancer.legs]

    def _window_boundaries(self) -> Flags:
        """Return (N,): whether a window that is cut at the sample still knows all that it needs.

        Some part must bear weight there, and neither a long swing nor a tumble may be under way.
        """
        is_boundary: Flags = np.any([track.down for track in self.support_tracks.values()], axis=0)
        for foot, is_at_goal in zip(FEET, self.is_leg_at_goal, strict=True):
            # A leg's pose is known where it stands or is at a goal, and it swings between those.
            known_times = self.times[self.support_tracks[foot].down | is_at_goal]
            known_times = np.concatenate([[-np.inf], known_times, [np.inf]])
            following = np.searchsorted(known_times, self.times)
            is_known = known_times[following] == self.times
            swing_time = known_times[following] - known_times[following - 1]
            is_boundary &= is_known | (swing_time < _SHORT_SWING)
        for tumble in self.dance.tumbles:
            is_boundary[rows_in(self.times, tumble.span.start, tumble.span.end)] = False
        is_boundary[[0, -1]] = True
        return is_boundary
