"""Writes what is seen of a dancer as a stave."""

import cmath
from collections.abc import Iterator, Sequence

import numpy as np

from ....analysis.capture.observation import TICKS, Observed, Stance, turning_points
from ....choreography.styles import Style
from ....choreography.supports import NATURAL_STEP, SIDEWAYS
from ....choreography.tempo import TempoMap
from ....motion.cues import LASTING
from ...text.cue_words import Note
from ..model import DIRECTIONS, STANCES, UNWRITTEN, Position
from ..read.cues import note_line
from ..stave import LimbStave
from .pose_signs import notated_on
from .writer import ARMS, LEGS, limb_lines, lines_of

_RHYTHMS = ("", " te", " an", " ti")
_SIDES = ("left", "right")
_BENT, _RISEN = np.radians([26, 30])
_SHIN_SHARE = 0.4  # of a standing knee's bend, which is written as the lean of its shin
_STRIDE = 0.55  # lengths of the leg
_TENDU_SLIDE = 0.3  # A pointed foot that has slid this many lengths of the leg is in a tendu.


def stave_lines(
    seen: Observed,
    detail: float,
    time: TempoMap,
    aim: complex = 0j,
    notes: Sequence[tuple[float, Note]] = (),
    is_lead: bool = True,
) -> Iterator[str]:
    """Its steps `aim` this far past where the dancer ends, to make up for their rounding.

    Each of the `notes` comes with the beat on which it begins. The lead's stave has the changes
    of metre and of tempo, which must fall on ticks.
    """
    noted: dict[int, list[str]] = {}
    for start, note in notes:
        ends = [min(round(e * TICKS), len(seen) - 1) for e in (start, start + note.beats)]
        noted.setdefault(ends[0], [])  # a shape or a gaze sets off from the frame before its own
        noted.setdefault(ends[note.kind in LASTING], []).append(note_line(note))
    tolerance = float(np.interp(detail, (0, 0.5, 1), (0.6, 0.16, 0.06)))
    limbs = [seen.links(limb.parts) for limb in seen.dancer.arms + seen.dancer.legs]
    landings: dict[int, list[Stance]] = {}
    for stay in (stay for stay in seen.stays if stay.first):
        landings.setdefault(int(stay.first), []).append(stay)
    lifts = {int(stay.last) for stay in seen.stays}
    tempos = {round(beat * TICKS): tempo for beat, tempo in time.tempos[1:] if is_lead}
    metres = dict(time.metres[1:] if is_lead else ())
    kept = sorted({*range(0, len(seen), TICKS), len(seen) - 1, *landings, *lifts, *noted, *tempos})
    stave = _Stave(seen, tolerance, aim)
    for tick in turning_points(np.concatenate(limbs, axis=1), tolerance, kept):
        beat, part = divmod(tick, TICKS)
        # A bar's first frame is where the movement of its first beat arrives.
        bar, count = time.bar_of(beat - 1)
        if beat and not part and count == 1:
            yield f"\nbar {bar}"
            if beat - 1 in metres:
                yield f"beats {metres[beat - 1]}"
        yield f"frame{_RHYTHMS[part]}"
        if tick in tempos:
            yield f"  tempo {tempos[tick]:g}"
        yield from (f"  {line}" for line in stave.frame(tick, landings.get(tick, [])))
        yield from (f"  {line}" for line in noted.get(tick, ()))


class _Stave:
    def __init__(self, seen: Observed, tolerance: float, aim: complex) -> None:
        self.seen, self.tolerance, self.aim = seen, tolerance, aim
        self.written: dict[str, tuple[list[str], int]] = {}  # by unit: its last lines, and tick
        self.before = 0  # the tick of the last frame
        self.last_down = -1  # and of the last one with a foot on the floor
        self.places = np.zeros(2, complex)  # by foot, where it last landed
        self.was_tendu = [False, False]  # by foot, in the last frame
        for stay in (stay for stay in seen.stays if not stay.first):
            self.places[stay.side] = stay.place

    def frame(self, tick: int, landings: list[Stance]) -> Iterator[str]:
        seen = self.seen
        # The stave has one sign for the torso, and arms are written against that.
        turns = seen.posture.turns[tick].copy()
        turns[seen.dancer.part("shldrs")] = turns[seen.dancer.part("chest")]
        position = notated_on(
            seen.dancer,
            turns,
            int(seen.eighths[tick]),
            seen.down[:, tick],
            Style().for_signed_arms(),
        )
        if not tick:
            place = seen.places[0] / 1000
            yield f"location {place.imag:.2f} {place.real:.2f}"
        yield from self._if_new("facing", lines_of(position, ["facing"]), tick)
        yield from self._supports(tick, landings, position)
        for unit, arm in zip(ARMS, seen.dancer.arms, strict=True):
            if self._has_moved(unit, tick, arm.parts[:2], seen.dancer.part("chest")):
                yield from self._if_new(unit, lines_of(position, [unit]), tick)
        for unit, role, below in (
            ("pelvis", "pelvis", None),
            ("torso", "chest", "pelvis"),
            ("head", "head", "chest"),
        ):
            if self._has_moved(
                unit, tick, (seen.dancer.part(role),), seen.dancer.part(below) if below else None
            ):
                yield from self._if_new(unit, lines_of(position, [unit]), tick)
        self.before = tick
        if seen.down[:, tick].any():
            self.last_down = tick
        for stay in landings:
            self.places[stay.side] = stay.place

    def _has_moved(self, unit: str, tick: int, parts: tuple[int, ...], against: int | None) -> bool:
        """Since it was last written."""
        if unit not in self.written:
            return True
        turns, ticks = self.seen.posture.turns, [self.written[unit][1], tick]
        below = self.seen.fronts[ticks] if against is None else turns[ticks, against]
        first, second = below.swapaxes(1, 2)[:, None] @ turns[ticks][:, parts]
        most = self.tolerance * (0.6 if unit in ARMS else 1.2 if unit == "head" else 0.7)
        return bool(np.abs(first - second)[..., 1 if unit in ARMS else slice(None)].max() > most)

    def _if_new(self, unit: str, lines: list[str], tick: int) -> list[str]:
        was = self.written.get(unit, (lines_of(UNWRITTEN, [unit]), 0))[0]
        self.written[unit] = lines, tick
        return lines * (lines != was)

    def _supports(self, tick: int, landings: list[Stance], position: Position) -> Iterator[str]:
        seen = self.seen
        move = self._kind_of_move(landings)
        if move:
            yield self._move(tick, landings, move == "jump")
        if move == "step":  # it puts both feet on the floor, whatever was written for them
            for limb in LEGS:
                self.written.pop(limb, None)
        for side, limb in enumerate(LEGS):
            lines = limb_lines(limb, position.limbs[limb])
            has_landed = any(each.side == side for each in landings)
            is_tendu = not landings and self._is_tendu(side, tick)
            if seen.down[side, tick] and not is_tendu:
                # In a long stride the rear heel is up, and the body is low with no plie.
                lead = self._lead(side, tick) if seen.down[:, tick].all() else 0
                stance = list(STANCES)[int(seen.rises[side, tick] > _RISEN or lead < -_STRIDE)]
                knee = [] if abs(lead) > _STRIDE else self._plie(side, tick)
                is_placed = not tick or (bool(landings) and move != "step")
                is_placed |= self.was_tendu[side] and not has_landed
                lines = (
                    [*knee, " ".join([*lines[-1].split()[:3], stance])]
                    if is_placed
                    else [*knee, f"{limb[0]}foot stay {stance}"]
                )
            self.was_tendu[side] = is_tendu
            if has_landed:
                self.written.pop(limb, None)
            was = self.written.get(limb, ([], 0))[0]
            self.written[limb] = lines, tick
            yield from lines * (lines != was)

    def _is_tendu(self, side: int, tick: int) -> bool:
        """Tells whether a foot has slid out along the floor to a point, beside one that is flat.

        It never leaves the floor, and so has no landing that would write its new place.
        """
        seen = self.seen
        rises = seen.rises[:, tick]
        if not (seen.down[:, tick].all() and rises[side] > _RISEN > rises[1 - side]):
            return False
        tip = seen.dancer.feet[side].tip(seen.poses.only([tick]))[0] @ (1j, 0, 1)
        return bool(abs(tip - self.places[side]) > _TENDU_SLIDE * seen.dancer.leg_length)

    def _kind_of_move(self, landings: list[Stance]) -> str:
        """By the reader's rules, which go by the frames that are written, and not by the ticks.

        A step is taken from the other foot, and a jump needs a frame on the floor to spring from.
        So where a dancer starts in the air, the first landing is only a position.
        """
        if not landings or self.last_down < 0:
            return ""
        is_step = len(landings) == 1 and self.seen.down[1 - landings[0].side, self.before]
        return "step" if is_step else "jump"

    def _lead(self, side: int, tick: int) -> float:
        """How far a foot is in front of the other, in lengths of the leg."""
        seen = self.seen
        own, other = (seen.poses.joints[seen.dancer.feet[s].part][tick] for s in (side, 1 - side))
        return float((own - other) @ seen.fronts[tick][:, 2] / seen.dancer.leg_length)

    def _plie(self, side: int, tick: int) -> list[str]:
        """A standing knee is written for how far the body has come down, and not for a stride."""
        seen, leg = self.seen, self.seen.dancer.legs[side]
        bend = min(seen.bends[each, tick] for each in (0, 1) if seen.down[each, tick])
        if bend < _BENT:
            return []
        stave, ankle = LimbStave.of(seen.dancer, leg), seen.dancer.feet[side].flat_ankle[1]
        lean = np.radians(5) * round(_SHIN_SHARE * bend / np.radians(5))
        x, y = stave.place(np.array([stave.root[0], ankle + leg.lengths[1] * np.cos(lean), 0]))
        return [f"{'lr'[side]}knee front {x:.1f} {y:.2f}"]

    def _move(self, tick: int, landings: list[Stance], is_jump: bool) -> str:
        seen, place = self.seen, sum(each.place for each in landings) / len(landings)
        # A move is measured from the feet that it is taken from.
        springing = seen.down[:, self.last_down] if is_jump else np.arange(2) != landings[0].side
        gap = place - self.places[springing].mean() + self.aim / max(len(seen.stays) - 2, 1)
        gap /= cmath.rect(1, seen.eighths[tick] * np.pi / 4)
        if not is_jump:
            gap -= 1j * (2 * landings[0].side - 1) * seen.dancer.hip_width
        size = abs(complex(gap.real, gap.imag / SIDEWAYS)) / (NATURAL_STEP * seen.dancer.leg_length)
        direction = list(DIRECTIONS)[round(cmath.phase(gap) / (np.pi / 4)) % 8]
        way = f"{direction} {min(size, 4 if is_jump else 1.6):.1f}" if size > 0.15 else "place"
        return f"jump {way}" if is_jump else f"step {_SIDES[landings[0].side]} {way}"
