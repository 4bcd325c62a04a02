"""Dances all of a score's staves together."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...motion.company import together
from ...motion.dancer import Dancer
from ...motion.framing import framed
from ...motion.motion import Motion
from ...problems import Notice, NudesError
from ..figures import Cast
from .moves import METRE
from .performer import danced_motion, plan, sample_times
from .score import Score

_APART = 1.2 * METRE  # dancers who have no location stand in a row


def perform_score(
    score: Score, casting: Callable[[Score], Cast], fps: float, pace: float = 1.0
) -> Motion:
    """`casting` gives each stave's figure, and `pace` multiplies every tempo."""
    staves = score.staves
    casts = [casting(stave) for stave in staves]
    casts[1:] = [cast.alone() for cast in casts[1:]]
    for cast in casts:
        if cast.lack():
            raise NudesError(cast.lack(), cast.scene.source)
    parts = sum(len(cast.scene.parts) for cast in casts)
    dancers = {cast.rest: Dancer.of(cast.rest) for cast in casts}
    homes = 1j * _APART * (np.arange(len(staves)) - (len(staves) - 1) / 2)
    plans = [
        plan(stave, dancers[cast.rest], fps, pace, parts, home, score)
        for stave, cast, home in zip(staves, casts, homes.tolist(), strict=True)
    ]
    times = sample_times(plans)
    motions = [danced_motion(each, cast, times) for each, cast in zip(plans, casts, strict=True)]
    motion = together(motions, [cast.group for cast in casts], [stave.dancer for stave in staves])
    counts = {count.frame: count for each in reversed(motions) for count in each.counts}
    notices = [*dict.fromkeys(notice for each in motions for notice in each.notices)]
    motion = replace(
        motion,
        counts=tuple(sorted(counts.values())),
        notices=notices + _short_staves(staves),
        workings=plans,
    )
    return replace(
        motion, camera=framed(motion, [part for each in motion.dancers for part in each])
    )


def _short_staves(staves: list[Score]) -> list[Notice]:
    last = max(stave.frames[-1].beat for stave in staves)
    return [
        Notice(
            f"this dancer's stave ends {early:g} beats early", stave.source, stave.frames[-1].line
        )
        for stave in staves
        if (early := last - stave.frames[-1].beat) >= 1
    ]
