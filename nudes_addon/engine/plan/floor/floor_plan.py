"""All that is settled once about one dancer's floor work."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....choreography.goals import Goal
from ....choreography.model import Choreography
from ....choreography.parts import LEG_PARTS, Part
from ....choreography.spans import Span
from ....geometry.arrays import Flags, Floats, transposed
from ....geometry.rotations import Y, about, blended
from ....motion.easing import ease
from ....motion.poses.balance import LEVEL
from ....motion.poses.dancer import Dancer
from ...locomotion.supports import FEET, SupportTrack
from ..agenda import Agenda, is_twisting
from ..curves.facing import Front
from ..curves.timing import rows_in, span_weights
from .gestures import ARMS, HEAD, LEGS, Claims
from .itinerary import Spell, itinerary_of
from .path import Path, Stay
from .posing import pelvis_and_chest
from .shapes import LIMB_OF, TRUNK_SUPPORTS

# A foot that stands farther from where a spell wants it slides there, or turns there.
_MOST_FOOT_OFFSET = 0.1  # Leg lengths.
_MOST_FOOT_TURN = np.radians(20)


class FloorPlan:
    """One dancer's spells. Most dances have none.

    Attributes:
        dance: The dance as the rest of the engine is to have it, with no floor moves.
        moves: The floor moves, with those that steps and gestures stand for.
        spells, paths: The times on the floor, and the rough movement of each.
        claims: By limb, when it follows its own signs.
        leg_goals: The legs' goals on the floor, which the stand-in is to know nothing of.
        upright_goals: All the other goals.

    Attributes that `put_in_room` sets, by spell:
        places: The origin of its own room.
        stays: Its stays, in the dance's room.
    """

    def __init__(self, dancer: Dancer, dance: Choreography) -> None:
        self.dancer = dancer
        itinerary = itinerary_of(dance, dancer.leg_length)
        self.spells = itinerary.spells
        self.moves = itinerary.moves
        self.troubles = itinerary.troubles
        self.dance = itinerary.dance
        self.paths = [Path(dancer, spell) for spell in self.spells]
        self._starts = np.array([spell.span.start for spell in self.spells])
        self.claims: dict[Part, Claims] = {}
        self.leg_goals: list[Goal] = []
        self.upright_goals = dance.goals
        self.places: list[Floats] = []
        self.stays: list[list[Stay]] = []
        if self.spells:
            self._share_out_limbs()

    def _share_out_limbs(self) -> None:
        agenda = Agenda(self.dance.goals)
        goals = list(agenda.goals)
        for limb in (*ARMS, *LEGS, HEAD):
            claims = Claims(limb, agenda, self.spells, self.claims.get(limb.mirrored()))
            self.claims[limb] = claims
            self.troubles += claims.troubles(self.covers)
            refused = {goal.span for goal in claims.refused}
            goals = [goal for goal in goals if goal.part.limb != limb or goal.span not in refused]
            goals += claims.cancels
        self.dance = replace(self.dance, goals=goals)

        self.upright_goals = []
        for goal in goals:
            is_for_floor = goal.part.name in LEG_PARTS and self.covers(goal.span.start)
            if is_for_floor and not is_twisting(goal):
                self.leg_goals.append(goal)
            else:
                self.upright_goals.append(goal)

    def covers(self, time: float) -> bool:
        """Tells whether the dancer is on the floor just after this time."""
        begun = int(np.searchsorted(self._starts, time + 1e-6))
        return begun > 0 and time + 1e-6 < self.spells[begun - 1].span.end

    def during(self, times: Floats) -> Iterator[tuple[int, slice]]:
        """Yields the number and the rows of each spell that has any of these rising times."""
        first = max(int(np.searchsorted(self._starts, times[0])) - 1, 0) if len(times) else 0
        stop = int(np.searchsorted(self._starts, times[-1], "right")) if len(times) else 0
        for number in range(first, stop):
            span = self.spells[number].span
            rows = rows_in(times, span.start, span.end)
            if rows.start < rows.stop:
                yield number, rows

    def nearness(self, times: Floats, fade: float) -> Floats:
        """Returns 1 on the floor, easing to 0 in so many seconds before and after."""
        nearness = np.zeros(len(times))
        for spell in self.spells:
            rows, weights = span_weights(times, spell.span, fade, fade)
            nearness[rows] = np.maximum(nearness[rows], weights)
        return nearness

    def carried(self, times: Floats, written: Floats, front: Front, is_chest: bool) -> Floats:
        """Returns the pelvis's or the chest's orientations, given those of the stand-in."""
        orientations = written.copy()
        for number, rows in self.during(times):
            own_times = times[rows]
            keyed = pelvis_and_chest(self.paths[number].rows.at(own_times))[is_chest]
            leaning = self.leaning(number, own_times, written[rows], front)
            orientations[rows] = leaning @ self.facing(number, front) @ keyed
        return orientations

    def sign_axes(self, times: Floats, front: Front) -> Floats:
        """Returns the axes that signs are read against: the front's, or in a pose the hips'."""
        axes = about(Y, front.at(times))
        for number, rows in self.during(times):
            if (spell := self.spells[number]).has_poses:
                hips, _ = pelvis_and_chest(self.paths[number].rows.at(times[rows]))
                weights = posing_weights(spell, times[rows])
                axes[rows] = blended(axes[rows], self.facing(number, front) @ hips, weights)
        return axes

    def facing(self, number: int, front: Front) -> Floats:
        """Returns the rotation from a spell's own room into the dance's."""
        return about(Y, front.at(self._starts[[number]])[0])

    def leaning(self, number: int, times: Floats, written: Floats, front: Front) -> Floats:
        """Returns the rotations by which a part of the trunk follows the stand-in's, if it can."""
        fronts = about(Y, front.at(times))
        spell = self.spells[number]
        axes = self.sign_axes(times, front)
        lean = axes @ transposed(fronts) @ written @ transposed(axes)
        share = key_weights(spell, times, [key.pose.is_upright for key in spell.keys])
        return blended(np.eye(3), lean, share)

    def travels(self) -> list[tuple[Span, complex]]:
        """Returns each spell's span, and its travel against the front with which it begins."""
        travels = [complex(path.travel[2], path.travel[0]) for path in self.paths]
        return [(spell.span, travel) for spell, travel in zip(self.spells, travels, strict=True)]

    def put_in_room(
        self, starts: list[complex], front: Front, tracks: dict[str, SupportTrack]
    ) -> None:
        """Places each spell where the stand-in is as it begins."""
        for number, (spell, start) in enumerate(zip(self.spells, starts, strict=True)):
            place = np.array([start.imag, 0, start.real])
            facing = self.facing(number, front)
            yaw = float(front.at(self._starts[[number]])[0])
            stays = []
            for stay in self.paths[number].stays:
                if stay.place is not None:
                    stay = stay._replace(place=place + facing @ stay.place, yaw=yaw + stay.yaw)
                stays += self._joined_to_stand_in(stay, spell, tracks)
            self.places.append(place)
            self.stays.append(stays)

    def _joined_to_stand_in(
        self, stay: Stay, spell: Spell, tracks: dict[str, SupportTrack]
    ) -> list[Stay]:
        """A foot stays where the stand-in has it, or else slides as the spell begins or ends."""
        if stay.support not in FEET or stay.place is None:
            return [stay]
        begins = spell.begins_standing and stay.start == spell.span.start
        ends = spell.ends_standing and stay.end == spell.span.end
        track = tracks[stay.support]
        slides = []
        if begins:
            standing = _as_standing(stay, track, stay.start)
            if self._is_near(stay, standing, 1):
                stay = standing
            else:
                settled = min(spell.keys[1].time, stay.end)
                slides.append(Stay(stay.support, stay.start, settled))
                stay = stay._replace(start=settled)
        if ends:
            standing = _as_standing(stay, track, stay.end)
            # A foot that has stood all through the spell has a place already.
            if self._is_near(stay, standing, 0.02 if begins and not slides else 1):
                stay = standing
            else:
                leaving = max(spell.keys[-2].time, stay.start)
                slides.append(Stay(stay.support, leaving, stay.end))
                stay = stay._replace(end=leaving)
        return [stay, *slides]

    def _is_near(self, stay: Stay, other: Stay, share: float) -> bool:
        assert stay.place is not None and other.place is not None
        offset = np.linalg.norm(stay.place - other.place) / self.dancer.leg_length
        turn = abs(np.angle(np.exp(1j * (stay.yaw - other.yaw))))
        return bool(offset < share * _MOST_FOOT_OFFSET and turn < share * _MOST_FOOT_TURN)

    def is_down(self, stay: Stay, times: Floats) -> Flags:
        """Tells in which samples a stay holds. A gesture may have taken its limb away."""
        is_down: Flags = (times >= stay.start - 1e-9) & (times <= stay.end + 1e-9)
        if stay.support in LIMB_OF and is_down.any():
            is_down[is_down] = self.claims[LIMB_OF[stay.support]].own.at(times[is_down]) < 1e-6
        return is_down

    def supports(self, times: Floats, is_planted: bool = False) -> dict[str, Flags]:
        """Returns when each support is down, or else when it is meant to keep its place."""
        supports: dict[str, Flags] = {}
        for number, rows in self.during(times):
            spell = self.spells[number]
            is_still = is_held(spell, times[rows])
            for stay in self.stays[number]:
                own_rows = rows_in(times[rows], stay.start, stay.end + 1e-6)
                is_down = self.is_down(stay, times[rows][own_rows])
                if is_planted and stay.place is None:
                    is_down &= is_still[own_rows] & (stay.support in TRUNK_SUPPORTS)
                flags = supports.setdefault(stay.support, np.zeros(len(times), dtype=bool))
                flags[rows][own_rows] |= is_down
        return supports


def key_weights(spell: Spell, times: Floats, flags: list[bool]) -> Floats:
    """Returns a weight that eases from key to key, and is 1 at those whose flag is set."""
    return ease(np.interp(times, [key.time for key in spell.keys], np.array(flags, dtype=float)))


def posing_weights(spell: Spell, times: Floats) -> Floats:
    """Returns how fully the dancer is in poses that have no names."""
    return key_weights(spell, times, [key.way.node.is_signed for key in spell.keys])


def is_held(spell: Spell, times: Floats) -> Flags:
    """Tells at which of these times the dancer is between two moves."""
    following = np.searchsorted([key.time for key in spell.keys], times).clip(
        max=len(spell.keys) - 1
    )
    flags: Flags = np.array([key.is_held for key in spell.keys])[following]
    return flags


def _as_standing(stay: Stay, track: SupportTrack, time: float) -> Stay:
    row = min(int(np.searchsorted(track.times, time - 1e-6)), len(track.times) - 1)
    return stay._replace(place=track.places[row] * LEVEL, yaw=float(track.yaws[row]))
