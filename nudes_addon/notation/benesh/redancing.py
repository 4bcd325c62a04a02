"""Dances again only the part of a score that an edit has changed."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...geometry.arrays import Flags
from ...motion.dancing.supports import Supports
from ...motion.motion import Motion
from .performer import Workings, danced_motion, named_cues, plan, sample_times
from .reader import read_score

if TYPE_CHECKING:
    from ..settings import Settings

_REACH = 2  # a key shapes the way through its neighbours, and so the spans beyond them


def redanced(before: Motion, text: str, settings: "Settings") -> Motion | None:
    """The changed samples, with the facts of the whole score.

    It is None if the timing has changed, or the cast, or if the score has several dancers.
    """
    old: Workings = before.workings[0]
    score = read_score(text, before.source, settings.folder)
    if score.partners or len(before.workings) > 1:
        return None
    if (score.dancer, score.figure) != (old.score.dancer, old.score.figure):
        return None
    if not all(frame.is_plain for frame in score.frames + old.score.frames):
        return None
    pace, score = settings.pace(score.frames[0].tempo), settings.applied_to(score)
    new = plan(score, old.dancer, settings.fps, pace)
    if len(score.frames) < 2 or not np.array_equal(new.keys.times, old.keys.times):
        return None
    pairs = zip(score.frames, old.score.frames, strict=True)
    changed = np.array([a.position != b.position for a, b in pairs]) | (
        score.style != old.score.style
    )
    changed |= np.abs(new.keys.facing - old.keys.facing) > 1e-9
    changed |= _moved(new.supports, old.supports)
    found = np.flatnonzero(changed) if changed.any() else np.zeros(1, dtype=int)
    first, last = max(found[0] - _REACH, 0), min(found[-1] + _REACH, len(changed) - 1)
    new.gaps[:] = old.gaps
    piece = danced_motion(new, settings.dancers[0], sample_times([new]), slice(first, last + 1))
    return replace(piece, cues=named_cues([new], [list(new.dancer.rest.figure.parts)]))


def _moved(new: Supports, old: Supports) -> Flags:
    """By written key, whether the feet have turned, or moved otherwise than at the key before."""
    shifts = (new.tips[:, new.written] - old.tips[:, old.written]) * new.bears[:, new.written, None]
    bears = new.bears[:, new.written]
    middle = (new.tips[0, new.written] - old.tips[0, old.written]) * ~bears.any(axis=0)[:, None]
    shift = middle + shifts.sum(axis=0) / np.maximum(bears.sum(axis=0), 1)[:, None]
    turned = np.abs(new.yaws[:, new.written] - old.yaws[:, old.written]).max(axis=0) > 1e-9
    moved: Flags = turned | (np.abs(np.diff(shift, axis=0, prepend=shift[:1])).max(axis=1) > 1e-6)
    return moved
