"""Dances all of a score's staves together."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...motion.motion import Motion
from ...problems import Notice
from ..figures import Cast
from ..staging import METRE, dancers_for, most_frames, on_stage
from .performer import danced_motion, named_cues, plan, sample_times
from .score import Score

_APART = 1.2 * METRE  # dancers who have no location stand in a row


def perform_score(
    score: Score, casting: Callable[[list[Score]], list[Cast]], fps: float, pace: float = 1.0
) -> Motion:
    """`casting` gives each stave's figure, and `pace` multiplies every tempo."""
    staves = score.staves
    casts, dancers = dancers_for(casting(staves))
    homes = 1j * _APART * (np.arange(len(staves)) - (len(staves) - 1) / 2)
    plans = [
        plan(stave, dancer, fps, pace, most_frames(casts), home, score)
        for stave, dancer, home in zip(staves, dancers, homes.tolist(), strict=True)
    ]
    times = sample_times(plans)
    motions = [danced_motion(each, cast, times) for each, cast in zip(plans, casts, strict=True)]
    motion = on_stage(motions, casts, [stave.dancer for stave in staves])
    counts = {count.frame: count for each in reversed(motions) for count in each.counts}
    notices = [*dict.fromkeys(notice for each in motions for notice in each.notices)]
    return replace(
        motion,
        counts=tuple(sorted(counts.values())),
        notices=notices + _short_staves(staves),
        cues=named_cues(plans, [[motion.parts[part] for part in own] for own in motion.dancers]),
        workings=plans,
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
