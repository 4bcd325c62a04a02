"""Writes a Piece as a `.ben` text."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ....choreography.model import Choreography
from ...piece.losses import unkeyed_signs
from ...piece.model import TICKS, Piece, Reprise, tick_of
from ...piece.study import Study
from ...piece.writing import Writer
from ...stage.placement import LAST_REST
from ...text.group_words import group_line
from ...text.lines import plain
from ...text.words import Reporter
from ..lower.choreography import lower_stave
from ..lower.sign_warnings import SignWarnings
from ..model import RHYTHMS, VERSION, Score, tempo_of
from ..read.reader import read_score
from .footwork_lines import Timed
from .stave_lines import StaveLines

_RHYTHM_WORDS = {ticks: f" {word}" for word, ticks in RHYTHMS.items()} | {0: ""}
_MOVING = ("step", "slide", "jump", "formation")  # A score that ends on one is given time to rest.
_MOST_UNEQUAL_TURNOUT = math.radians(10)


class BeneshWriter(Writer):
    notation = "Benesh"
    inward = 1

    def __init__(self, piece: Piece) -> None:
        super().__init__(piece)
        self._staves = [StaveLines(piece, study) for study in self.studies]

    def can_repeat(self, reprise: Reprise) -> bool:
        return float(reprise.start).is_integer() and float(reprise.length).is_integer()

    def dances(self, text: str) -> list[Choreography]:
        score = read_score(text, "draft.ben", self.piece.folder)
        tempo = score.margins.played(tempo_of(score.frames))
        unheard = SignWarnings([], [], Reporter(""))
        return [
            lower_stave(stave, role.dancer, tempo, role.dance.starting_place, unheard)
            for stave, role in zip(score.staves, self.piece.roles, strict=True)
        ]

    def losses(self) -> Iterator[tuple[int, str]]:
        for study in self.studies:
            yield from unkeyed_signs(study)
            yield from (
                (each.span.line, "a somersault in the air") for each in study.outline.tumbles
            )
            left, right = study.outline.turnouts
            for _, tick in study.turnout_changes():
                if abs(left[tick] - right[tick]) > _MOST_UNEQUAL_TURNOUT:
                    yield study.turnout_line(tick), "a different turnout for each leg"

    def text(self, reprises: Sequence[Reprise]) -> str:
        piece = self.piece
        staves = [stave.frames() for stave in self._staves]
        last = max(tick_of(piece.last_beat), *(max(frames) for frames in staves))
        for beat, tempo in piece.time.tempos[1:]:
            if tick_of(beat) < last:
                staves[0].setdefault(tick_of(beat), []).insert(0, Timed(f"tempo {tempo:g}"))
        endings = (line.words for frames in staves for line in frames.get(last, ()))
        usual_rest = LAST_REST * any(words.startswith(_MOVING) for words in endings)
        rest = piece.lead_out_after(last / TICKS)
        margins = piece.margins._replace(lead_out=None if rest == usual_rest == 0 else rest)
        margins = margins.counted_from(piece.upbeat + 1, piece.time)

        lines = [f"benesh {VERSION}", *[f"title {plain(piece.title)}"] * bool(piece.title)]
        lines += [f"style {piece.style}"] * (piece.style != Score.style)
        metre = margins.metre_words(piece.time.metres[0][1])
        lines += [f"beats {metre}", f"tempo {piece.time.tempos[0][1]:g}"]
        lines += [*[f"upbeat {piece.upbeat}"] * bool(piece.upbeat), *margins.lines()]
        lines += [f"* {remark.text}" for remark in piece.remarks]
        for number, (study, frames) in enumerate(zip(self.studies, staves, strict=True)):
            lines += ["", *self._cast_lines(number)]
            lines += _StaveText(piece, study, frames, last, is_lead=not number).lines(reprises)
        return "\n".join(lines) + "\n"

    def _cast_lines(self, number: int) -> list[str]:
        role = self.piece.roles[number]
        name = plain(role.name) or f"Dancer {number + 1}" * (len(self.piece.roles) > 1)
        return [
            *[f"dancer {name}"] * bool(name),
            *[f"figure {role.figure}"] * bool(role.figure),
            *[group_line(role.group)] * (role.group.size > 1),
            *["under-way"] * role.dance.is_under_way,
        ]


class _StaveText:
    """Sets one stave's frames out in bars."""

    def __init__(
        self, piece: Piece, study: Study, frames: dict[int, list[Timed]], last: int, is_lead: bool
    ) -> None:
        self.time = piece.time
        self.margins = piece.margins
        self.frames = frames
        self.last = last
        self.metres = dict(piece.time.metres[1:]) if is_lead else {}
        # These stay with the first time through a repeat, whichever time its signs are from.
        self.words: dict[int, list[str]] = defaultdict(list)
        for opening, remarks in (("comment", study.role.comments), ("*", study.role.remarks)):
            for beat, text, _ in remarks:
                words = plain(text) if opening == "comment" else text
                self.words[min(tick_of(beat), last)].append(f"{opening} {words}")

    def lines(self, reprises: Sequence[Reprise]) -> Iterator[str]:
        yield from self._passage(-1, 0)
        done = 0
        for each in reprises:
            start, length = tick_of(each.start), tick_of(each.length)
            yield from self._passage(done, start)
            yield "repeat"
            yield from self._passage(start, start + length, each.model * length)
            yield "repeat end" + f" {each.times}" * (each.times != 2) + " mirror" * each.is_mirrored
            done = tick_of(each.end)
        yield from self._passage(done, self.last)

    def _passage(self, after: int, last: int, shift: int = 0) -> Iterator[str]:
        """Yields the frames after one tick and up to another, with signs from `shift` later."""
        lines: list[str] = []
        before = after
        for tick in range(after + 1, last + 1):
            own = self.frames.get(tick + shift, [])
            if tick % TICKS and not (own or tick in self.words or tick == last):
                continue
            lines += self._bar_line(tick)
            lines.append(f"frame{_RHYTHM_WORDS[tick % TICKS]}")
            lines += [f"  {line.on(tick + shift, before + shift)}" for line in own]
            lines += [f"  {words}" for words in self.words.get(tick, ())]
            before = tick
        return _with_holds(lines)

    def _bar_line(self, tick: int) -> list[str]:
        """A bar's first frame is where the movement of its first beat arrives."""
        beat, part = divmod(tick, TICKS)
        bar, count = self.time.bar_of(beat - 1)
        if part or count != 1 or not beat or bar < 1:
            return []
        metre = self.margins.metre_words(self.metres.get(beat - 1, 0))
        return [f"bar {bar}", *[f"beats {metre}"] * (beat - 1 in self.metres)]


def _with_holds(lines: list[str]) -> Iterator[str]:
    """Writes each run of frames that have no lines as a hold."""
    is_empty = [
        line == "frame" and not following.startswith(" ")
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    ]
    for empty, run in groupby(zip(is_empty, lines, strict=True), key=lambda each: each[0]):
        own = [line for _, line in run]
        yield from [f"hold {len(own)}"] if empty and len(own) > 1 else own
