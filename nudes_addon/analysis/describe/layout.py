"""Sentences under their bars and beats, or their seconds."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ...motion.counts import bars_of, tempos_of
from ...motion.motion import Motion
from .clock import NEAR, START, Clock, Told, place_in_score
from .words import capital, counted, mixed

_WIDTH = 100
_STIR = 30.0  # units from one key to the next; less is only settling
_BAR = re.compile(r"bar -?\d+")

Lines = dict[str, list[str]]  # sentences by the moment that they are told under


def laid_out(motion: Motion, clock: Clock, parts: dict[str, list[Told]]) -> str:
    """`parts` is by performer."""
    remarks = [*_changes_of_time(motion, clock)]
    remarks += [
        Told(each.frame, f"“{each.text}”")
        for each in motion.markers
        if each.text and not _BAR.fullmatch(each.text)
    ]
    if len(parts) == 1:
        parts = {"": [*remarks, *next(iter(parts.values()))]}
    else:
        parts = {"": remarks} | parts
    sections: dict[str, dict[str, Lines]] = {"Starting position": {}}
    moving = _moving(motion, clock)
    sections |= {heading: {} for heading in moving}
    for name, told in parts.items():
        for frame, text in sorted(told, key=lambda each: each.frame):
            heading, moment = _place(motion, clock, frame)
            lines = sections.setdefault(heading, {}).setdefault(name, {})
            lines.setdefault(moment, []).append(text if text[-1] == "”" else f"{capital(text)}.")
    blocks = (
        "\n".join([heading, *_section(section, moving.get(heading, False))])
        for heading, section in sections.items()
    )
    return "\n\n".join([*_preface(clock), *blocks]) + "\n"


def _changes_of_time(motion: Motion, clock: Clock) -> Iterator[Told]:
    for before, bar in pairwise(bars_of(motion)):
        if bar.value != before.value:
            yield Told(bar.frame, f"a bar now has {counted(int(bar.value), 'beat')}")
    for before, change in pairwise(tempos_of(motion, clock.rate)):
        verb = "quickens" if change.value > before.value else "slows"
        yield Told(change.frame, f"the tempo {verb} to {change.value:g} beats a minute")


def _preface(clock: Clock) -> Iterator[str]:
    if clock.beats is not None:
        when = "begins on" if clock.tells_beginnings else "arrives on"
        yield f"A movement {when} its beat. A longer one is told on its first beat."


def _place(motion: Motion, clock: Clock, frame: float) -> tuple[str, str]:
    if frame == START or (frame < clock.frames[0] + NEAR and not clock.tells_beginnings):
        return "Starting position", ""
    if clock.beats is None:
        seconds = (frame - clock.frames[0]) / clock.rate
        return f"Second {1 + int(seconds + 1e-6)}", f"At {seconds:.1f} s: "
    bar, beat = place_in_score(motion, frame)
    return f"Bar {bar}" if bar else "Upbeat", f"Beat {mixed(beat)}: "


def _moving(motion: Motion, clock: Clock) -> dict[str, bool]:
    """Each heading in turn, and whether anything moves under it."""
    moves = np.abs(np.diff(motion.centres[clock.rows], axis=0)).max(axis=(1, 2)) > _STIR
    frames = clock.frames[:-1] if clock.tells_beginnings else clock.frames[1:]
    found: dict[str, bool] = {}
    for frame, is_moving in zip(frames.tolist(), moves.tolist(), strict=True):
        heading = _place(motion, clock, frame)[0]
        found[heading] = found.get(heading, False) or is_moving
    return found


def _section(section: dict[str, Lines], is_moving: bool) -> Iterator[str]:
    if not section:
        yield "  The movement goes on." if is_moving else "  Stillness."
    for name, lines in section.items():
        if name:
            yield f"  {capital(name)}"
        for moment, sentences in lines.items():
            yield from _wrapped(moment, sentences, "    " if name else "  ")


def _wrapped(moment: str, sentences: Iterable[str], indent: str) -> list[str]:
    lead = indent + moment
    return textwrap.wrap(
        " ".join(sentences), _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead)
    )
