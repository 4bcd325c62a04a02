"""Writes one part of a Piece as the lines of a stave's frames, by tick."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ....choreography.contacts import Contact
from ....choreography.groups import Formation
from ....choreography.parts import Part
from ....choreography.supports import CURVE
from ....motion.cues import LASTING
from ...piece import outline as units
from ...piece.model import TICKS, Piece, tick_of
from ...piece.movements import Movement
from ...piece.rounding import DEGREES, beats_in_words, roundest
from ...piece.study import Study
from ...stage.placement import METRE
from ...text.contact_words import contact_words, verb_of
from ...text.floor_words import floor_words
from ...text.group_words import formation_words
from ..lower.arms import ARMS
from ..model import BARRE_WAYS, CURVED, FACINGS, SWIVEL, TRUNK, UNWRITTEN, LimbSigns
from ..read.company import HELD
from ..read.cues import note_line
from .footwork_lines import FootworkLines, Timed
from .limb_signs import arm_signs, leg_signs, named_arms, touching_signs
from .pose_signs import trunk_degrees, within_reach
from .writer import limb_lines, lines_of

_FLEXED = math.radians(62)  # A foot that is bent farther than this from pointed is flexed.
_STRIDING_TURNOUT = (
    32.0  # Degrees. A stave eases a greater turnout in a walk, unless it is written.
)
_TURNOUTS = (-30.0, 90.0)


class StaveLines:
    """It keeps the signs that it has found, from one draft to the next."""

    def __init__(self, piece: Piece, study: Study) -> None:
        self.piece = piece
        self.study = study
        self.outline = study.outline
        self.role = study.role
        self._found: dict[Part, dict[int, LimbSigns]] = defaultdict(dict)

    def frames(self) -> dict[int, list[Timed]]:
        """Returns the lines of each tick that has a frame."""
        frames: dict[int, list[Timed]] = {0: []}
        gestures = [self._signs(leg) for leg in units.LEGS]
        sources = (self._place(), self._turns(), self._turnouts(), self._arms(), self._trunk())
        legs = FootworkLines(self.study, list(gestures)).lines()
        for source in (*sources[:3], legs, *sources[3:], self._company(), self._notes()):
            for tick, lines in source:
                frames.setdefault(tick, []).extend(lines)
        return frames

    def _place(self) -> Iterator[tuple[int, list[Timed]]]:
        dance = self.role.dance
        if self.role.is_placed:
            place = dance.starting_place / METRE
            across, forward = (round(each, 3) + 0.0 for each in (place.imag, place.real))
            yield 0, [Timed(f"location {across:g} {forward:g}")]
        degrees = round(math.remainder(math.degrees(dance.front), 360), 1)
        if degrees % 45:
            yield 0, [Timed(f"turn {_turn_in_words(degrees)} {SWIVEL}")]
        elif degrees:
            yield 0, [Timed(f"facing {FACINGS[round(degrees / 45) % 8]}")]

    def _turns(self) -> Iterator[tuple[int, list[Timed]]]:
        for start, tick, degrees, kind in self.study.swivels:
            manner = CURVED if kind == CURVE else SWIVEL
            yield tick, [Timed(f"turn {_turn_in_words(degrees)} {manner}", start)]

    def _turnouts(self) -> Iterator[tuple[int, list[Timed]]]:
        usual = self.role.dance.style.turnout
        travels = any(not each.is_quiet for each in self.study.footwork.landings[1:])
        written = None if usual > _STRIDING_TURNOUT and travels else usual
        for start, tick in self.study.turnout_changes():
            degrees = float(np.clip(round(math.degrees(self.study.turnout_at(tick))), *_TURNOUTS))
            if degrees != written:
                written = degrees
                yield tick, [Timed(f"turnout {degrees + 0.0:g}", start)]

    # The limbs and the trunk.

    def _signs(self, unit: Part) -> dict[Movement, LimbSigns]:
        movements, found = self.study.movements[unit], self._found[unit]
        new = [each.tick for each in movements if each.tick not in found]
        touching = [tick for tick in new if self.study.touches_itself(unit, tick)]
        free = sorted({*new} - {*touching})
        outline, precision = self.outline, self.study.precision
        dancer, style, limb = self.role.dancer, self.role.dance.style, outline.limb(unit)
        if touching:
            lines, turnouts = outline.lines(unit)[touching], self.study.turnout_at(touching)
            signs, _ = touching_signs(dancer, style, limb, lines, turnouts, precision)
            found.update(zip(touching, signs, strict=True))
        if free:
            find = self._free_arm if unit in units.ARMS else self._free_leg
            found.update(zip(free, find(unit, free), strict=True))
        return {each: found[each.tick] for each in movements}

    def _free_arm(self, unit: Part, ticks: list[int]) -> list[LimbSigns]:
        outline, role = self.outline, self.role
        arm, (links, ends) = outline.limb(unit), outline.pose(unit)
        hands = links.lower(arm)[ticks] @ ends[ticks]
        lines = outline.lines(unit)[ticks]
        return arm_signs(role.dancer, role.dance.style, arm, lines, hands, self.study.precision)

    def _free_leg(self, unit: Part, ticks: list[int]) -> list[LimbSigns]:
        outline, study = self.outline, self.study
        is_on_floor = [study.touches_floor(unit.number, tick) for tick in ticks]
        lines, turnouts = outline.lines(unit)[ticks], study.turnout_at(ticks)
        signs = leg_signs(
            self.role.dancer, outline.limb(unit), lines, turnouts, is_on_floor, study.precision
        )
        are_flexed = (outline.ankle_bends(unit)[ticks] > _FLEXED).tolist()
        return [replace(each, flexed=e) for each, e in zip(signs, are_flexed, strict=True)]

    def _arms(self) -> Iterator[tuple[int, list[Timed]]]:
        new: dict[Movement, list[LimbSigns | None]] = defaultdict(lambda: [None, None])
        for number, unit in enumerate(units.ARMS):
            written = None
            for movement, signs in self._signs(unit).items():
                if signs != written:
                    new[movement][number] = written = signs
        names = {pair: name for name, pair in reversed(named_arms().items())}
        for (start, tick), (left, right) in new.items():
            if (left, right) in names:
                yield tick, [Timed(f"position {names[left, right]}", start)]
                continue
            for arm, pair, own in zip(
                ARMS, ((left, None), (None, right)), (left, right), strict=True
            ):
                if own:
                    *elbow, hand = (
                        [f"position {names[pair]}"] if pair in names else limb_lines(arm, own)
                    )
                    yield tick, [*map(Timed, elbow), Timed(hand, start)]

    def _trunk(self) -> Iterator[tuple[int, list[Timed]]]:
        for name, unit in zip(TRUNK, units.TRUNK, strict=True):
            written = UNWRITTEN.trunk[name]
            for start, tick in self.study.movements[unit]:
                exact = within_reach(name, trunk_degrees(self.outline.turns[unit][tick]))
                angles = tuple(
                    roundest(each, self.study.precision * 0.7, DEGREES) for each in exact
                )
                if angles != written:
                    written = angles
                    (line,) = lines_of(replace(UNWRITTEN, trunk={name: angles}), [name])
                    yield tick, [Timed(line, start)]

    # All that is not a position.

    def _company(self) -> Iterator[tuple[int, list[Timed]]]:
        for movement, move in self.study.floor_moves():
            yield movement.tick, [Timed(f"floor {floor_words(move)}", movement.start)]
        for formation in self.role.dance.formations:
            yield _formation_frame(formation)
        for contact in self.study.contacts():
            if contact.site is None:
                yield from self._contact(contact)
        yield from self._barre()

    def _contact(self, contact: Contact) -> Iterator[tuple[int, list[Timed]]]:
        first = tick_of(contact.span.start)
        last = min(contact.span.end * TICKS, self.study.last + 1)
        ticks = max(round(last) - first, 1) if 0 < last <= self.study.last else 0
        partner = "" if contact.partner is None else self.piece.name_of(contact.partner)
        held = next((word for word, part in HELD.items() if part == contact.other), "")
        is_grip = partner and held and contact.part.name == "hand" and not contact.surface
        if is_grip and verb_of(contact) == "grasps" and contact.span.lasting:
            hand = f"{'lr'[contact.part.number]}hand"
            yield (
                first,
                [Timed(f"grasp {hand} {held} of {partner}" + " leaning" * contact.is_leaning)],
            )
            yield from [(first + ticks, [Timed(f"release {hand}")])] * bool(ticks)
            return
        length = f" for {beats_in_words(ticks)}" * bool(ticks and contact.span.lasting)
        yield first, [Timed(f"contact {contact_words(contact, partner)}{length}")]

    def _barre(self) -> Iterator[tuple[int, list[Timed]]]:
        for span, way in self.role.dance.barre_holds:
            tick = tick_of(span.start)
            eighths = (way - self.outline.fronts[tick]) / (math.pi / 4)
            side = min(BARRE_WAYS, key=lambda e: abs(math.remainder(BARRE_WAYS[e] - eighths, 8)))
            yield tick, [Timed(f"barre {side}")]
            if span.start < span.end <= self.piece.last_beat:
                yield max(tick_of(span.end), tick + 1), [Timed("barre none")]

    def _notes(self) -> Iterator[tuple[int, list[Timed]]]:
        for beat, note in self.role.notes:
            start = min(tick_of(beat), self.study.last)
            if note.kind in LASTING:
                tick = min(tick_of(beat + note.beats), self.study.last)
                line = note_line(note._replace(beats=0))
                yield tick, [Timed(line, min(start, tick - 1))]
            else:
                yield start, [Timed(note_line(note))]


def _turn_in_words(degrees: float) -> str:
    turns = Fraction(abs(degrees) / 360).limit_denominator(720)
    whole, part = divmod(turns, 1)
    amount = " ".join(str(each) for each in (whole, part) if each)
    return f"{'right' if degrees > 0 else 'left'} {amount}"


def _formation_frame(formation: Formation) -> tuple[int, list[Timed]]:
    """A stave's dancers walk a little later than its line says, so as to close on its frame."""
    span = formation.span
    delay = 0 if span.is_start else min(1, span.lasting / 2)
    tick = tick_of(span.end - delay)
    line = Timed(f"formation {formation_words(formation)}", tick - tick_of(span.lasting))
    return tick, [line]
