"""Writes any movement as a draft score, dances that to mend it, and says how near it came."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...analysis.capture.observation import Observed
from ...analysis.capture.touches import contacts_of
from ...analysis.describe.words import counted
from ...choreography.goals import Direction
from ...choreography.model import Choreography
from ...geometry.arrays import Floats, degrees_between
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...problems import Notice
from ..formats import format_of
from ..piece.model import TICKS, Piece, Reprise, Role
from ..piece.outline import TRUNK
from ..stage.figures import DEFAULT_FIGURE, read_figure
from ..stage.placement import METRE, dancers_for
from ..stage.settings import Settings
from ..text.margins import Margins
from ..text.remarks import Remark
from ..text.style_file import built_in_styles
from .cast import figures_of, names_of, notes_of
from .conversion import written
from .drafter import Drafter
from .timing import timing_of

_STYLE = "neutral"
# Each of these is for a detail of 0, of 0.5 and of 1.
_DETAILS = (0.0, 0.5, 1.0)
_PRICES = (0.06, 0.008, 0.002)  # The radian seconds of error that a line must save.
_PRECISIONS = (12.0, 4.0, 2.5)  # Degrees.
_LINE_RATES = (12.0, 30.0, 90.0)  # The most lines in a second, for each dancer.
_SPARE_LINES = 0.93  # A draft aims at this share of them.
_OPENING_LINES = 10  # For the header and the starting position.
_MOST_TRIES = 8
_MOST_RISE = 6.0  # Of the price in all. Past this, a shorter draft is not worth having.
_LEAST_RISE = 1.1  # Of the price, from one try to the next.
_READINGS = 1  # How often a text is read back and corrected.
_WORST_BARS = 3
_REPEATED_BARS = (4, 2, 1)  # The lengths of the passages that are sought, in bars.
_LEAST_MOVEMENT = 3  # A repeated passage moves its limbs so many times as far as its times differ.


class Nearness(NamedTuple):
    """By tick, how far a draft's dancers are from the movement, on average."""

    limbs: Floats  # In degrees.
    path: Floats  # In metres.


def draft_of(
    motion: Motion, suffix: str, tempo: float | None, detail: float
) -> tuple[str, list[Notice]]:
    """Returns the text for one of the NOTATIONS, and what the user should know of it."""
    drafting = _Drafting(motion, tempo, detail)
    notation = suffix if suffix in (".ben", ".laban") else ".laban"
    sketch, _ = written(drafting.within_budget(), notation, readings=0)
    drafting.learn(sketch, notation)
    piece = drafting.within_budget()
    text, notices = written(piece, notation, _READINGS)
    nearness = drafting.nearness(drafting.danced(text, notation))
    if suffix != notation:
        text, notices = written(piece, suffix, _READINGS)
    told = [drafting.finding] * bool(drafting.finding) + [_verdict(piece, nearness, suffix)]
    return text, notices + [Notice(each, motion.source, is_warning=False) for each in told]


class _Drafting:
    """One movement on its way to a draft.

    Attributes:
        price: What a line must save to be written. It rises if the draft would be too long.
    """

    def __init__(self, motion: Motion, tempo: float | None, detail: float) -> None:
        company = Observed.all_in(motion)
        time, lead_in, self.finding = timing_of(motion, company, tempo)
        played = Margins(lead_in).played(time)
        duration = float(company[0].seconds[-1])
        last = max(math.floor(played.beat(duration) * TICKS + 1e-6), 1)
        self.seconds = np.array([played.seconds(tick / TICKS) for tick in range(last + 1)])
        self.company = [each.at(self.seconds) for each in company]
        style = built_in_styles()[_STYLE]
        self.drafters = [
            Drafter(company[number], seen, played, style, contacts_of(self.company, number))
            for number, seen in enumerate(self.company)
        ]
        self.price = math.exp(np.interp(detail, _DETAILS, np.log(_PRICES)))
        self.lowest_price, self.highest_price = self.price, _MOST_RISE * self.price
        self._reckoned = 0  # The lines that the last draft was reckoned to need,
        self._lines_for_each = 1.0  # and how many it has had for each of those.
        self.most_lines = len(company) * np.interp(detail, _DETAILS, _LINE_RATES) * max(duration, 1)

        figures = figures_of(company)
        # The text is measured for the figure that will dance it, which may not be the one seen.
        _, dancers = dancers_for([read_figure(name or DEFAULT_FIGURE) for name in figures])
        cast = zip(
            dancers, names_of(company), figures, notes_of(motion, company, played), strict=True
        )
        roles = [
            Role(Choreography(played), dancer, name, figure, notes=notes)
            for dancer, name, figure, notes in cast
        ]
        roles[0].comments = list(_comments(motion, self.seconds))
        margins = Margins(lead_in, max(duration - self.seconds[-1], 0))
        precision = float(np.interp(detail, _DETAILS, _PRECISIONS))
        title = Path(motion.source).stem
        self.piece = Piece(
            motion.source, title, time, _STYLE, roles, last / TICKS, margins, precision
        )
        self.piece.reprises = list(self._reprises())

    def within_budget(self) -> Piece:
        """Returns the fullest draft that will not be too long."""
        for _ in range(_MOST_TRIES):
            dances = [drafter.dance(self.price) for drafter in self.drafters]
            self._reckoned = sum(map(_lines_in, dances))
            excess = self._lines_for_each * self._reckoned / (_SPARE_LINES * self.most_lines)
            if excess <= 1 or self.price >= self.highest_price:
                break
            # The lines fall about as the cube root of their price.
            self.price = min(self.price * max(float(excess) ** 3, _LEAST_RISE), self.highest_price)
        roles = zip(self.piece.roles, dances, strict=True)
        return replace(self.piece, roles=[replace(role, dance=dance) for role, dance in roles])

    def learn(self, sketch: str, suffix: str) -> None:
        """Dances the text of the last draft, to correct its worst misses in the next."""
        self._lines_for_each = sketch.count("\n") / self._reckoned
        self.price = max(self.price / _LEAST_RISE**2, self.lowest_price)
        for drafter, danced in zip(self.drafters, self.danced(sketch, suffix), strict=True):
            drafter.learn(danced)

    def danced(self, text: str, suffix: str) -> list[Observed]:
        """The solver is left out. It takes most of the time, and moves the limbs very little."""
        name = f"draft{suffix}"
        motion = format_of(Path(name)).perform(text, name, Settings(is_literal=True))
        return [each.at(self.seconds) for each in Observed.all_in(motion)]

    def nearness(self, danced: list[Observed]) -> Nearness:
        pairs = list(zip(self.company, danced, strict=True))
        limbs = [degrees_between(a.limb_links, b.limb_links).mean(axis=1) for a, b in pairs]
        path = [np.abs(a.places - b.places) / METRE for a, b in pairs]
        return Nearness(np.mean(limbs, axis=0), np.mean(path, axis=0))

    def _reprises(self) -> Iterator[Reprise]:
        """Yields the runs of bars that are danced again, as nearly as the draft is rounded."""
        piece = self.piece
        links = np.concatenate([seen.limb_links for seen in self.company], axis=1)
        if len(piece.time.metres) > 1:
            return
        start, beats = piece.time.metres[0]
        while start < piece.last_beat:
            found = (
                _repeated(links, start, bars * beats, piece.precision) for bars in _REPEATED_BARS
            )
            reprise = min(
                found, key=lambda each: (each.length - each.length * each.times, each.length)
            )
            yield from [reprise] * (reprise.times > 1)
            start = reprise.end


def _lines_in(dance: Choreography) -> int:
    """Returns about how many lines a stave has for a dance."""
    limbs = [goal.span.end for goal in dance.goals if isinstance(goal, Direction)]
    trunk = [goal.span.end for goal in dance.goals if goal.part in TRUNK]
    levels = {e.span.end for before, e in pairwise(dance.footprints) if e.level != before.level}
    steps = [e.span.start for before, e in pairwise(dance.footprints) if e.place != before.place]
    signs = [*limbs, *limbs, *trunk, *levels, *steps, *(turn.span.end for turn in dance.turns)]
    return _OPENING_LINES + len(signs) + len({*signs})


def _repeated(links: Floats, start: float, beats: int, precision: float) -> Reprise:
    """Returns the passage that begins on this beat, with how often it is danced running."""
    first, length = round(start * TICKS), beats * TICKS
    model = links[first : first + length]
    times = 1
    if (
        len(model) == length
        and degrees_between(model, model[:1]).mean() > _LEAST_MOVEMENT * precision / 2
    ):
        while len(again := links[first + times * length :][:length]) == length:
            if degrees_between(model, again).mean() > precision / 2:
                break
            times += 1
    return Reprise(start, beats, times)


def _comments(motion: Motion, seconds: Floats) -> Iterator[Remark]:
    for frame, text in motion.markers:
        if not re.fullmatch(r"bar \d+", text):
            time = (frame - motion.frames[0]) / (motion.rate or FRAMES_PER_SECOND)
            yield Remark(int(np.abs(seconds - time).argmin()) / TICKS, text)


def _verdict(piece: Piece, nearness: Nearness, suffix: str) -> str:
    limbs = round(float(nearness.limbs.mean()))
    verdict = (
        f"on average, the draft's limbs are within {counted(limbs, 'degree')} of the movement, "
        f"and its path within {nearness.path.mean():.2f} m"
    )
    ticks = range(len(nearness.limbs) - 1)
    bars = groupby(ticks, key=lambda tick: piece.time.bar_of(tick / TICKS)[0])
    misses = [(float(nearness.limbs[list(own)].mean()), bar) for bar, own in bars if bar]
    if len(misses) < 2:
        return verdict
    worst = sorted(misses, reverse=True)[: min(_WORST_BARS, len(misses) // 2)]
    # Only Benesh has an upbeat. In the others it is the first bar.
    shift = bool(piece.upbeat) and suffix != ".ben"
    names = [f"{bar + shift} ({miss:.0f} degrees)" for miss, bar in worst]
    return f"{verdict}; the worst {'bars are' if len(worst) > 1 else 'bar is'} {', '.join(names)}"
