"""Drafts one dancer's Choreography from what is seen, and mends it from how that is danced.

Only what the engine would not do by itself is given a goal. Rows are ticks throughout.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...analysis.capture.floor_work import FloorSpell, floor_spells, joined
from ...analysis.capture.observation import Observed
from ...analysis.capture.stances import stays_in
from ...body.limits import joint_angles
from ...choreography.contacts import TOUCH, Contact
from ...choreography.floor import GO, SOMERSAULT, STAND, FloorMove
from ...choreography.goals import (
    ROOM,
    Contraction,
    Direction,
    Goal,
    Orientation,
    Revolution,
    vector_of,
)
from ...choreography.model import Choreography
from ...choreography.parts import BODY, FLOOR, FOOT, Part
from ...choreography.spans import Span
from ...choreography.styles import Style
from ...choreography.supports import PIVOT, Flight
from ...choreography.tempo import TempoMap
from ...engine.plan.curves.facing import turn_curve
from ...engine.plan.trunk.ranges import NECK_RANGE, SPINE_RANGE, clamped, pelvis_range
from ...geometry.arrays import (
    Floats,
    Indices,
    cross,
    degrees_between,
    length,
    runs_of,
    transposed,
    unit,
)
from ...geometry.rotations import X, Y, about, angle_between, trunk_angles
from ...motion.filters import smoothed
from ..piece.model import TICKS, tick_of
from ..piece.outline import ARMS, CHEST, HEAD, LEGS, PELVIS
from .floor_poses import pose_finder, poses_at, turning_ticks
from .joints import arm_lines, leg_joints, upper_frames
from .keys import KeyFinder
from .supports import Supports, span_of

_LONGEST_GRAIN = 0.17  # Seconds. A sign ends on a quarter of a beat, or on less if that is longer.
_TUMBLE_AXES = {True: (-1.0, 0.0, 0.0), False: (0.0, 0.0, 1.0)}  # By whether it is a somersault.
_RAISED_HAND = 0.3  # Leg lengths. On the floor, a hand that is lower is left to help.
_TURN_LINES = 2.0  # This and the next three are the lines that one such key is charged for.
_LEVEL_LINES = 2.0
_LEG_LINES = 2.5
_ARM_LINES = 1.7
_PELVIS_WEIGHT = 0.25  # This and the next two weigh a part's error against a limb's.
_CHEST_WEIGHT = 0.3
_HEAD_WEIGHT = 0.12
_LEAST_TRUNK_MOVE = 0.07  # Radians, as is the next.
_LEAST_ARM_MOVE = 0.105
_MOST_ARM_TWIST = 100.0  # Degrees.
_STRAIGHT_ARM = math.radians(22)
_TRANSITION = 0.16  # Seconds between a leg's gesture and its time on the floor.
_LONGEST_PLAIN_SWING = 0.6  # Seconds. A quicker and low swing is left to the engine.
_LOW_THIGH = 0.7  # The cosine of its angle from hanging.
_KNEE_GAIN = 0.8  # The share of a standing knee's miss that is corrected.
_KNEE_SMOOTHING = 0.4  # Seconds.
_WORST_TOUCH = 15.0  # Degrees by which a touch may move the arm from where it was seen.
_WORST_SWING = 14.0  # Degrees by which a swing may miss with no gesture written.
_WORST_SPELL = 20.0  # Degrees by which named floor work may miss, before it is written as poses.
_GETTING_UP = 0.2  # Seconds from the last pose until the dancer stands.
_UNDER_WAY = 0.6  # Leg lengths a second.


class Drafter:
    """`whole` has the recording's own samples, and `seen` has one for each tick."""

    def __init__(
        self,
        whole: Observed,
        seen: Observed,
        tempo: TempoMap,
        style: Style,
        contacts: list[Contact],
    ) -> None:
        """The `contacts` are in seconds."""
        self.seen = seen
        self.tempo = tempo
        self.style = style
        tick = float(np.median(np.diff(seen.seconds)))
        grain = next((each for each in (3, 2) if each * tick < _LONGEST_GRAIN), 1)
        self.grid = np.union1d(np.arange(0, len(seen), grain), [len(seen) - 1])
        self._stances = stays_in(whole.dancer, whole.posture, whole.seconds)
        self.supports = Supports(seen, self._stances, floor_spells(seen), self.grid)
        self.contacts = [each._replace(span=self._on_grid(each.span)) for each in contacts]
        self._arm_lines = [arm_lines(seen, arm) for arm in seen.dancer.arms]
        self._arm_finders = [KeyFinder(each, seen.seconds, self.grid) for each in self._arm_lines]
        self._legs = [leg_joints(seen, foot) for foot in (0, 1)]
        self._needed: dict[Part, set[int]] = {limb: set() for limb in (*ARMS, *LEGS)}
        for contact in self.contacts:
            self._needed[contact.part.limb] |= {tick_of(each) for each in contact.span[:2]}

    def _on_grid(self, span: Span) -> Span:
        seconds = self.seen.seconds[self.grid]
        first, last = (int(self.grid[np.abs(seconds - each).argmin()]) for each in span[:2])
        return Span(span_of(0, first).end, last / TICKS)

    def dance(self, price: float) -> Choreography:
        """`price` is the error that one line of a score must save, in radian seconds."""
        seen, supports = self.seen, self.supports
        front, turns = supports.turns(_TURN_LINES * price)
        speed = abs(seen.places[1] - seen.places[0]) / seen.seconds[1] / seen.dancer.leg_length
        dance = Choreography(self.tempo, self.style, self._place(), front, bool(speed > _UNDER_WAY))
        dance.turns = turns
        dance.footprints = list(supports.footprints(_LEVEL_LINES * price))
        dance.contacts = list(self.contacts)
        dance.goals = list(supports.turnout_goals(self.style.turnout))
        fronts = front + turn_curve(dance.in_seconds(), PIVOT).at(seen.seconds)
        self._price = price
        self._frames = {tick_of(e.span.start) for e in dance.footprints} | {
            tick_of(e.span.end) for e in turns
        }
        self._frames |= {*self.grid[self.grid % TICKS == 0].tolist()}
        for first, last, spell in supports.spells:
            if spell.is_posed:
                self._add_poses(dance, first, last, fronts[first], price)
            else:
                self._add_spell(dance, spell)
        for side in (0, 1):
            self._add_leg_gestures(dance, side, _LEG_LINES * price)
        for side in (0, 1):
            dance.goals += self._arm_goals(side, _ARM_LINES * price)
        dance.goals += self._trunk_goals(about(Y, fronts), price)
        return dance

    def _keys(
        self, finder: KeyFinder, price: float, needed: set[int], weight: float = 1.0
    ) -> list[int]:
        """A sign is cheaper on a tick that has others, as a stave needs no new frame for it."""
        frame = self._price / weight
        keys = finder.keys(price / weight + frame, needed, self._frames, frame)
        self._frames.update(keys)
        return keys

    def _place(self) -> complex:
        """Returns the place that the weight starts over, to the centimetre."""
        seen = self.seen
        feet = [foot for foot in (0, 1) if self.supports.is_down[foot, 0]]
        ankles = sum(self.supports.stays[foot][0].place for foot in feet) / len(feet)
        ahead = -float(seen.dancer.feet[0].flat_ankle[2]) - seen.dancer.mid_foot
        place = (
            seen.places[0]
            if self.supports.is_on_floor[0]
            else ankles + ahead * np.exp(1j * seen.headings[0])
        )
        return complex(np.round(place, -1))

    def _add_spell(self, dance: Choreography, spell: FloorSpell) -> None:
        def in_beats(span: Span) -> Span:
            start, end = (self.supports.tick_at(each) for each in span[:2])
            return span if span.is_start else span_of(start, max(end, start + 1))

        dance.floor_moves += [move._replace(span=in_beats(move.span)) for move in spell.moves]
        if move := spell.tumble:
            flights = runs_of(~self.supports.is_down.any(axis=0)).tolist()
            first, last = (self.supports.tick_at(each) for each in move.span[:2])
            start, end = max(
                flights, key=lambda e: min(e[1], last) - max(e[0], first), default=(0, 0)
            )
            if start < last and first < end:
                span = span_of(start - 1, end)
                axis = _TUMBLE_AXES[move.kind == SOMERSAULT]
                dance.flights.append(Flight(span, is_unlimited=True))
                dance.tumbles.append(Revolution(BODY, span, math.tau * move.amount, axis))

    def _add_poses(
        self, dance: Choreography, first: int, last: int, front: float, price: float
    ) -> None:
        """The last pose makes the turn that takes up the spell, so that needs no sign."""
        seen, grid = self.seen, self.supports.grid_with_edges
        gets_up = last < len(seen) - 1
        latest = seen.seconds[last] - _GETTING_UP * gets_up
        ticks = grid[(grid >= first) & (seen.seconds[grid] <= max(latest, seen.seconds[first]))]
        whole = span_of(first, last)
        turn = sum(each.angle for each in dance.turns if each.span == whole)
        dance.turns = [each for each in dance.turns if each.span != whole]

        # The way into the first pose is only a blend, so that pose must come soon.
        opening = ticks[seen.seconds[ticks] >= seen.seconds[first] + _GETTING_UP][:1].tolist()
        keys = self._keys(pose_finder(seen, ticks), price, {*opening, *turning_ticks(seen, ticks)})
        dance.floor_moves += poses_at(seen, keys, front, turn * gets_up)
        if gets_up:
            dance.floor_moves.append(FloorMove(span_of(keys[-1], last), GO, STAND))
        for foot, leg in enumerate(seen.dancer.legs):
            finder = KeyFinder(seen.links(leg) @ seen.turns("pelvis"), seen.seconds, ticks)
            own = self._keys(finder, _LEG_LINES * price, {*keys[1:2]})
            dance.goals += self._leg_goals(foot, first, own[first > 0 :])

    # The trunk and the arms.

    def _trunk_goals(self, fronts: Floats, price: float) -> Iterator[Goal]:
        """A named position or a tumble carries the whole trunk, and a pose carries the hips."""
        seen = self.seen
        pelvis, chest, head = (seen.turns(role) for role in ("pelvis", "chest", "head"))
        edges, candidates = self.supports.spell_edges, self.supports.grid_with_edges
        # A hip levels out before each step, so only the range over standing legs is sure.
        standing = pelvis_range([np.zeros(1), np.zeros(1)])
        below = fronts
        for part, own, limits, weight in (
            (PELVIS, pelvis, standing, _PELVIS_WEIGHT),
            (CHEST, chest, SPINE_RANGE, _CHEST_WEIGHT),
            (HEAD, head, NECK_RANGE, _HEAD_WEIGHT),
        ):
            # What one joint of the figure cannot do is left to the joint above it.
            turns = clamped(transposed(below) @ own, limits).copy()
            below = below @ turns
            for first, last, spell in self.supports.spells:
                rows = slice(first, last + 1)
                if part == PELVIS or not spell.is_posed:
                    turns[rows] = np.eye(3)
                    below[rows] = own[rows]
            finder = KeyFinder(transposed(turns)[:, 1:], seen.seconds, candidates)
            keys = self._keys(finder, price, edges, weight)
            written = np.eye(3)
            for start, tick in pairwise([0, *keys]):
                is_unwritten = tick in edges and not np.allclose(written, turns[tick])
                if is_unwritten or angle_between(
                    written, turns[tick]
                ) > _LEAST_TRUNK_MOVE / math.sqrt(weight):
                    written = turns[tick]
                    yield Orientation(part, span_of(start, tick), *trunk_angles(written).tolist())

    def _arm_goals(self, side: int, price: float) -> Iterator[Goal]:
        seen, arm = self.seen, self.seen.dancer.arms[side]
        keys = self._keys(self._arm_finders[side], price, self._needed[ARMS[side]])
        links = seen.links(arm)
        uppers, bends = upper_frames(seen, arm), seen.bends(arm)
        hands = transposed(uppers @ about(X, -bends)) @ seen.dancer.hand_frames(seen.poses, arm)
        against_chest = self._arm_lines[side] @ seen.turns("chest")
        is_low = seen.poses.joints[arm.parts[2]][:, 1] < _RAISED_HAND * seen.dancer.leg_length
        is_low &= ~self.supports.is_posed
        # A tracker may roll a straight arm right over, since nothing shows which way it lies.
        twists = joint_angles(transposed(seen.turns("shldrs")) @ seen.poses.turns[arm.parts[0]])
        is_wrung = (np.abs(twists[:, 1]) > _MOST_ARM_TWIST) & (bends < _STRAIGHT_ARM)
        touched = [e.span for e in self.contacts if e.part.limb == ARMS[side]]
        written: int | None = None
        for start, tick in pairwise([0, *keys]):
            is_helping = self._is_moving_on_floor(start, tick) or (
                self.supports.is_on_floor[tick] and is_low[tick]
            )
            is_touching = any(span.start < tick / TICKS <= span.end for span in touched)
            has_moved = (
                written is None
                or length(against_chest[tick] - against_chest[written]).max() > _LEAST_ARM_MOVE
            )
            if is_helping or is_touching or not (has_moved or tick in self._needed[ARMS[side]]):
                continue
            written, span = tick, span_of(start, tick)
            direction = unit(arm.lengths @ links[tick])
            if is_wrung[tick]:
                yield Direction(ARMS[side], span, vector_of(direction), ROOM)
                yield Contraction(ARMS[side], span, 0.0)
                continue
            front = cross(uppers[tick, :, 0], -direction)
            yield Direction(
                ARMS[side], span, vector_of(direction), ROOM, front=vector_of(unit(front))
            )
            yield Contraction(ARMS[side], span, float(bends[tick]))
            across = hands[tick, :, 0]
            twist = math.atan2(-across[2], across[0])
            yield Revolution(Part("forearm", arm.side), span, twist, is_from_neutral=True)
            yield Orientation(
                Part("hand", arm.side), span, tilt=-math.asin(np.clip(across[1], -1, 1))
            )

    def _is_moving_on_floor(self, start: int, tick: int) -> bool:
        spans = (move.span for _, _, spell in self.supports.spells for move in spell.moves)
        first, last = self.seen.seconds[[start, tick]]
        return any(span.start < last and first < span.end for span in spans)

    # The legs.

    def _add_leg_gestures(self, dance: Choreography, foot: int, price: float) -> None:
        """A lifted leg has goals only if it does more than swing to its next step."""
        seen, supports = self.seen, self.supports
        leg = seen.dancer.legs[foot]
        links = seen.links(leg)
        for first, stop in runs_of(~supports.is_down[foot]).tolist():
            keys = self._gesture_keys(foot, links, first, stop, price)
            dance.goals += self._leg_goals(foot, max(first - 1, 0), keys)
            for tick, following in pairwise([*keys, stop]):
                if supports.is_pointing[foot, tick]:
                    end = (
                        tick
                        if following < stop or not supports.is_pointing[foot, following - 1]
                        else following
                    )
                    dance.contacts.append(
                        Contact(
                            FOOT[foot],
                            Span(span_of(0, tick).end, max(end, tick) / TICKS),
                            TOUCH,
                            FLOOR,
                        )
                    )

    def _leg_goals(self, foot: int, first: int, keys: list[int]) -> Iterator[Goal]:
        """Yields the goals that take a free leg from one tick through each of these."""
        side = LEGS[foot].side
        thighs, bends, ankles = self._legs[foot]
        for start, tick in pairwise([first, *keys]):
            span = span_of(start, tick)
            down, front = vector_of(-thighs[tick, :, 1]), vector_of(thighs[tick, :, 2])
            flexion = math.atan2(-ankles[tick, 2, 1], ankles[tick, 1, 1])
            yield Direction(Part("thigh", side), span, down, ROOM, front=front)
            yield Contraction(Part("shin", side), span, float(bends[tick]))
            yield Orientation(FOOT[foot], span, bend=-min(max(flexion, 0), math.pi / 2))

    def _gesture_ticks(self, first: int, stop: int) -> Indices:
        """Returns the ticks of the grid on which a leg that is up for this time can arrive."""
        seconds = self.seen.seconds
        earliest = seconds[first - 1] + _TRANSITION if first else 0
        latest = seconds[stop] - _TRANSITION if stop < len(seconds) else seconds[-1]
        near = self.grid[slice(*np.searchsorted(self.grid, (first, stop)))]
        ticks: Indices = near[(seconds[near] >= earliest) & (seconds[near] <= latest)]
        return ticks

    def _gesture_keys(
        self, foot: int, links: Floats, first: int, stop: int, price: float
    ) -> list[int]:
        """Returns those of a leg that is off the floor from one tick until another."""
        seconds = self.seen.seconds
        is_endless = stop == len(seconds)
        lift, land = max(first - 1, 0), min(stop, len(seconds) - 1)
        inner = self._gesture_ticks(first, stop)
        needed = self._needed[LEGS[foot]] & {*inner.tolist()}
        is_plain = (
            seconds[land] - seconds[lift] < _LONGEST_PLAIN_SWING
            and -links[first:stop, 0, 1].max(initial=-1) > _LOW_THIGH
        )
        is_inverted = any(first < last and start < stop for start, last, _ in self.supports.spells)
        if not len(inner) or is_inverted or (is_plain and not needed and not is_endless):
            return []
        keys = self._keys(KeyFinder(links, seconds, np.unique([lift, *inner, land])), price, needed)
        return [key for key in keys if key in inner] or [int(inner[len(inner) // 2])]

    def learn(self, danced: Observed) -> None:
        """Takes the draft as it is danced, at the same ticks, and corrects its worst misses."""
        seen, supports = self.seen, self.supports
        legs = seen.dancer.legs
        # Both knees go by the height of the hips, so they are corrected together.
        misses = np.array(
            [
                seen.bends(leg) - danced.bends(other)
                for leg, other in zip(legs, danced.dancer.legs, strict=True)
            ]
        )
        is_standing = supports.is_down & ~supports.is_on_floor
        shared = (misses * is_standing).sum(axis=0) / np.maximum(is_standing.sum(axis=0), 1)
        supports.knee_biases += _KNEE_GAIN * smoothed(seen.seconds, shared, _KNEE_SMOOTHING)
        degrees = degrees_between(seen.limb_links, danced.limb_links).reshape(-1, 4, 2).mean(axis=2)
        # On a figure of another shape, a touch may take the arm far from where it was seen.
        for contact in list(self.contacts):
            first, last = map(tick_of, contact.span[:2])
            if (
                contact.partner is None
                and degrees[first : last + 1, contact.part.number].mean() > _WORST_TOUCH
            ):
                self.contacts.remove(contact)
        for foot, leg in enumerate(LEGS):
            for first, stop in runs_of(~supports.is_down[foot]).tolist():
                inner = self._gesture_ticks(first, stop)
                if len(inner) and degrees[inner, 2 + foot].max() > _WORST_SWING:
                    self._needed[leg].add(int(inner[degrees[inner, 2 + foot].argmax()]))
        spells = [
            spell.posed() if degrees[first : last + 1].mean() > _WORST_SPELL else spell
            for first, last, spell in supports.spells
        ]
        if spells != [spell for _, _, spell in supports.spells]:
            self.supports = Supports(seen, self._stances, joined(spells), self.grid)
            self.supports.knee_biases = supports.knee_biases
