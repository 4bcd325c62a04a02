"""All that is settled once for one dancer's whole Choreography.

A plan has the curves of the joints, the supports, and a few numbers for each sample. It is quick
to make. The costly part, which is posing the body, is done from it window by window in `guide`.
"""

import numpy as np

from ...choreography.contacts import Contact
from ...choreography.goals import Facing, Goal
from ...choreography.model import Choreography
from ...choreography.parts import LEG_PARTS, Part
from ...choreography.spans import Span
from ...choreography.supports import SPIN
from ...geometry.arrays import Flags, Floats
from ...geometry.rotations import X, Z, about
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ..accompaniment.gaze import toward_audience
from ..accompaniment.leeway import Leeway, arrivals_of, efforts_of
from ..locomotion.flight import jump_nearness
from ..locomotion.supports import (
    FEET,
    HANDS,
    HIPS,
    Swivel,
    airborne_intervals,
    snap_to_samples,
    support_tracks_of,
)
from .agenda import Agenda, Trouble, is_twisting
from .barre import engagement, plan_barre
from .blend_weights import blend_weights, trunk_freedom
from .curves.facing import Front, turn_curve
from .curves.frames import ReferenceFrames
from .curves.rotation_curve import Curve
from .curves.timing import rows_in
from .footsteps import free_legs
from .footsteps.footwork import Footwork
from .footsteps.strides import Strides
from .limbs.limb_curves import LimbCurves
from .limbs.links import hanging_weight
from .partners import Steering
from .trunk.spine import pose_trunk
from .trunk.trunk import Trunk, TrunkFrames

# A hanging arm is held out by this many more radians for a hand that points straight inward.
_SPREAD_FOR_HAND = 0.3

# The hips pitch forward by about these angles when the hands bear weight.
_ALL_FOURS_PITCH = np.radians(75)
_HANDSTAND_PITCH = np.pi
# For that, a hand counts as down from this many seconds before it lands,
_HAND_LANDING_LEAD = 0.05
# and a foot counts as lifted from this many seconds before it lifts.
_FOOT_LIFTING_LEAD = 0.3

# For this many seconds after it lifts or before it lands, a foot is too low to go to a contact.
_FOOT_CLEARING_TIME = 0.06
# It needs this many seconds to go between the floor and a contact.
_FOOT_TRAVEL_TIME = 0.22

# The hips answer a shift of weight from foot to foot in this many seconds.
_WEIGHT_SHIFT_TIME = 0.3

# A window may end in a leg's swing if that takes less than this many seconds, since the window's
# margin then holds the whole swing.
_SHORT_SWING = 1.0


class Plan:
    """One dancer's plan. It is made in two stages, which `party.plans_of` runs.

    The constructor settles the facing, the trunk and the arms, since those decide where partners
    must stand. Once the footwork is known, `add_footwork` settles the rest.

    Attributes:
        dancer: The figure that dances.
        dance: Its Choreography, in seconds.
        times: (N,) the times of all the samples.
        agenda: The goals of the dance.
        front: The facing.
        spins: (N,) the yaw that turns made while sitting or kneeling add to the facing.
        trunk: The curves of the trunk.
        arms: The curves of each arm.
        steering: Where partners need the dancer to be, if there are any.

    Attributes that `add_footwork` sets:
        support_tracks: The track of each part that ever bears weight, by names such as "lfoot".
        barre: Where the barre is and when it is held, or None if there is none.
        weights: The blend weights.
        leeway: The room that the score leaves for accompaniment, or None if its style has none.
        hip_pitch: (N,) about how far bearing weight on the hands will tip the hips forward.
        legs: The curves of each leg's gestures.
        is_leg_at_goal: For each leg, (N,) whether it is free, and at a goal or passing through one.
        is_window_boundary: (N,) whether a window may begin or end at the sample.
        troubles: The warnings that planning has raised.
    """

    def __init__(
        self, dancer: Dancer, dance: Choreography, times: Floats, partner_hold: Floats
    ) -> None:
        """`partner_hold` is (N,): how fully the dancer is joined to a partner, from 0 to 1."""
        self.dancer = dancer
        self.dance = dance
        self.times = times
        self._partner_hold = partner_hold
        self.agenda = Agenda(dance.goals)
        self.front = Front(dance, times, partner_hold)
        self.spins = turn_curve(dance, SPIN).at(times)
        self.trunk = Trunk(dancer, dance, self.agenda, self.front)
        self.arms = [
            LimbCurves(arm, dance, self.agenda, self.trunk.chest_frames, dancer.hanging_spread(arm))
            for arm in dancer.arms
        ]
        self.steering: Steering | None = None

    @property
    def curves(self) -> list[Curve]:
        """The curves of all the joints, in an order that is the same for every plan."""
        curves = self.trunk.curves
        for limb in self.arms + self.legs:
            curves += limb.curves
        return curves

    @property
    def has_unplanned_travel(self) -> bool:
        """Whether tumbles or spins take the dancer to places that only posing the body can tell."""
        return bool(self.dance.tumbles or self.spins.any())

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
        return Strides(self.dancer, self.front, turnouts, leg_length, self.dance.style.step_length)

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
        self.weights = blend_weights(
            self.dance, self.agenda, times, footwork, self.support_tracks, in_contact
        )
        is_accompanied = self.dance.style.is_accompanied and not self.dance.is_literal
        self.leeway = self._leeway() if is_accompanied else None
        self.hip_pitch = self._hip_pitch()
        self._add_leg_gestures(footwork)
        self.is_window_boundary = self._window_boundaries()

        self.troubles = troubles + self.trunk.troubles
        for limb in self.arms + self.legs:
            self.troubles += limb.troubles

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
            freedom=trunk_freedom(self.dance, self.times, self.support_tracks, self._partner_hold),
            planted=((poise > 0) & left_is_low & right_is_low).astype(float),
            epaulement=self.dance.style.epaulement * toward_audience(self.front.yaws),
            standing_side=(1 - poise) * (1 - jumping) * weight_side,
            efforts=efforts_of(self.agenda.goals, self.times),
            arrivals=arrivals_of(self.agenda.goals, self.times),
        )

    def _add_leg_gestures(self, footwork: Footwork) -> None:
        """Set `legs` and `is_leg_at_goal`. Each step adds goals that cancel its leg's gesture."""
        written: list[Goal] = []
        returns: list[Goal] = []
        self.is_leg_at_goal: list[Flags] = []
        for side, stances in zip((-1, 1), footwork.feet, strict=True):
            spells = list(free_legs.free_phases(stances, self.agenda.leg_gestures(side)))
            written.extend(self.agenda.of(side, *LEG_PARTS))
            returns.extend(free_legs.returns(side, spells))
            self.is_leg_at_goal.append(free_legs.at_goals(self.times, side, spells, self.agenda))

        # A gesture that is made on the hands is aimed against the hips as they will be pitched.
        upright = self.trunk.front_frame
        parent = upright
        if self.hip_pitch.any():
            parent = upright.child(self._hip_pitch_rotations)
        frames = ReferenceFrames(parent=parent, front=upright, body=self.trunk.pelvis_frame)
        agenda = Agenda(written + returns)
        self.legs = [LimbCurves(leg, self.dance, agenda, frames) for leg in self.dancer.legs]

    def _hip_pitch_rotations(self, times: Floats) -> Floats:
        return about(X, np.interp(times, self.times, self.hip_pitch))

    def _hip_pitch(self) -> Floats:
        hands = [self.support_tracks[hand] for hand in HANDS if hand in self.support_tracks]
        if not hands:
            return np.zeros_like(self.times)
        is_hand_down = [(hand.since > -_HAND_LANDING_LEAD) & (hand.until > 0) for hand in hands]
        is_on_hands = np.any(is_hand_down, axis=0)
        if HIPS in self.support_tracks:
            is_on_hands &= ~self.support_tracks[HIPS].down

        feet = [self.support_tracks[foot] for foot in FEET]
        is_foot_down = [foot.down & (foot.until > _FOOT_LIFTING_LEAD) for foot in feet]
        pitch = np.where(np.any(is_foot_down, axis=0), _ALL_FOURS_PITCH, _HANDSTAND_PITCH)
        return np.where(is_on_hands, pitch, 0.0)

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
