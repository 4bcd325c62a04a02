"""Dances one stave of a Score on a figure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.cues import Cue, renamed
from ...motion.dancer import Dancer
from ...motion.dancing.dance import between_frames, dance
from ...motion.dancing.phrasing import phrased
from ...motion.dancing.positions import Positions
from ...motion.dancing.supports import Supports
from ...motion.flow import changes
from ...motion.limbs import Limb
from ...motion.motion import Count, Marker, Motion, Touch
from ..figures import Cast
from ..staging import LAST_REST, MAX_FILM_FRAMES, in_scene
from ..words import Reporter
from .arms import arm_goals
from .legs import leg_goals
from .moves import facings_of, located, moves_of, phrasing_of
from .notes import cues_in, part_key
from .score import LIMBS, TRUNK, Frame, Score
from .styles import STYLES, Style
from .troubles import Troubles

_TOUCHING = 0.003  # the widest gap that is one, in lengths of the leg


@dataclass(frozen=True, eq=False)
class Workings:
    """A score as planned for a dancer, with no movement yet between its frames."""

    score: Score
    dancer: Dancer
    fps: float
    keys: Positions
    supports: Supports
    start: complex  # on the floor, as in `supports`
    end: float  # its last frame of film
    troubles: Troubles
    gaps: Floats  # by limb and frame, once it has been danced: how far a touch falls short
    cues: tuple[Cue, ...]  # see `named_cues`


def plan(
    score: Score,
    dancer: Dancer,
    fps: float,
    pace: float,
    most: int = MAX_FILM_FRAMES,
    home: complex = 0j,
    lead: Score | None = None,
) -> Workings:
    """Of one stave, in the time of the `lead`. `pace` multiplies every tempo.

    It may have at `most` so many frames of film.
    """
    frames, reporter = score.frames, Reporter(score.source)
    times = _frame_numbers(frames, (lead or score).frames, fps / pace)
    if times[-1] > most:
        line = frames[int(np.searchsorted(times, most, side="right"))].line
        reporter.fail(line, f"from here the dance is over the limit of {most:,} frames of film")
    troubles = Troubles(frames, times.tolist(), reporter)
    last, end = frames[-1], times[-1]
    if len(frames) == 1 or last.move:  # a last step needs time to come to rest
        end += np.ceil(LAST_REST * fps) * (len(frames) > 1)
        frames = [*frames, replace(last, move=None, turn=0, laps=0, location=None, vias={})]
        times = np.append(times, max(end, 2))
    keys = _positions(dancer, frames, times, STYLES[score.style], troubles)
    if phrasing := phrasing_of(dancer, frames, reporter):
        keys = phrased(dancer, keys, phrasing)
    keys = replace(keys, moves=moves_of(dancer, frames, keys, fps))
    supports, start = located(
        dancer, frames, keys, None if score.is_excerpt and _is_located(score) else home, reporter
    )
    gaps = np.zeros((len(LIMBS), len(keys.times)))

    def time_of(beat: float) -> float:
        later = replace(last, beat=beat)
        return float(_frame_numbers([later], (lead or score).frames, fps / pace)[0])

    cues = tuple(cues_in(score.frames, troubles.times, score.number, time_of))
    end = float(np.ceil(end))
    return Workings(score, dancer, fps, keys, supports, start, end, troubles, gaps, cues)


def named_cues(plans: list[Workings], parts: list[list[str]]) -> tuple[Cue, ...]:
    """Given the names of each dancer's parts."""
    names = {
        part_key(number, role): own[part]
        for number, (each, own) in enumerate(zip(plans, parts, strict=True))
        for role, part in each.dancer.rest.roles.parts.items()
    }
    return renamed((cue for each in plans for cue in each.cues), names)


def _is_located(score: Score) -> bool:
    return any(frame.location for frame in score.frames)


def sample_times(plans: list[Workings]) -> Floats:
    """Each whole frame, and what these dancers need between them."""
    end = max(each.end for each in plans)
    extra = np.unique(np.concatenate([between_frames(each.keys, each.supports) for each in plans]))
    # Blender takes keys that are under a hundredth of a frame apart to be one.
    extra = extra[(np.abs(extra - extra.round()) > 0.02) & (extra < end)]
    written = np.unique([time for each in plans for time in each.troubles.times])
    nearest = written[np.interp(extra, written, range(len(written))).round().astype(int)]
    extra = np.unique(np.where(np.abs(extra - nearest) < 0.012, nearest, extra))
    extra = extra[(np.diff(extra, prepend=0) > 0.012) | np.isin(extra, written)]
    return np.union1d(np.arange(1, end + 1), extra)


def danced_motion(
    workings: Workings, cast: Cast, samples: Floats, rows: slice | None = None
) -> Motion:
    """In these samples, or in those from the first of some frames to the last.

    It has the facts of the whole stave.
    """
    score, dancer, troubles = workings.score, workings.dancer, workings.troubles
    frames, times, wider = score.frames, troubles.times, slice(None)
    if rows:
        wider = slice(max(rows.start - 1, 0), rows.stop + 1)  # for the way through the end frames
        last = np.inf if rows.stop >= len(times) else times[rows][-1]
        samples = samples[(samples > times[rows][0] - 1e-9) & (samples < last + 1e-9)]
    danced = dance(dancer, workings.keys.only(wider), workings.supports.only(wider), samples)
    danced.origins[:] += (workings.start.imag, 0, workings.start.real)
    workings.gaps[:, wider] = danced.gaps
    for limb, gaps in zip(LIMBS, workings.gaps, strict=True):
        signs = [frame.position.limbs[limb] for frame in frames]
        troubles.cannot_touch(signs, gaps > _TOUCHING * dancer.leg_length)
    motion = in_scene(cast, dancer, danced.times)
    danced.fill(cast.group, motion.centres, motion.orientations)
    return replace(
        motion,
        source=score.source,
        notices=score.notices
        + sorted(troubles.reporter.notices.values(), key=lambda n: n.line or 0),
        rate=workings.fps,
        counts=tuple(
            Count(t, f.bar, f.count + f.beat % 1, f.line)
            for t, f in zip(times, frames, strict=True)
        ),
        markers=_markers(frames, times),
        touches=tuple(_touches(workings, cast.group)),
        workings=[workings],
    )


def stave_times(motion: Motion, workings: Workings) -> list[float]:
    """Of one stave's frames, in a motion that may have been retimed since it was danced."""
    if len(motion.workings) == 1:
        return [count.frame for count in motion.counts]
    every = sorted({time for each in motion.workings for time in each.troubles.times})
    times: list[float] = np.interp(
        workings.troubles.times, every, [c.frame for c in motion.counts]
    ).tolist()
    return times


def _frame_numbers(frames: list[Frame], lead: list[Frame], fps: float) -> Floats:
    beats, tempos = np.array([(frame.beat, frame.tempo) for frame in lead]).T
    times = 1 + np.cumsum([0, *(np.diff(beats) * fps * 60 / tempos[:-1])])
    own = np.array([frame.beat for frame in frames])
    times = np.interp(own, beats, times) + (own - beats[-1]).clip(0) * fps * 60 / tempos[-1]
    # Blender cannot tell a key from a whole frame that is very near.
    near = np.minimum(0.021, np.diff(times).min(initial=1) / 4)
    return np.where(np.abs(times - times.round()) < near, times.round(), times)


def _positions(
    dancer: Dancer, frames: list[Frame], times: Floats, style: Style, troubles: Troubles
) -> Positions:
    positions = [frame.position for frame in frames]
    turnout = np.radians([style.turnout if p.turnout is None else p.turnout for p in positions])
    pelvis, torso, head = (np.radians([p.trunk[part] for p in positions]) for part in TRUNK)
    arms = [
        arm_goals(dancer, arm, [position.limbs[limb] for position in positions], style, troubles)
        for arm, limb in zip(dancer.arms, ("larm", "rarm"), strict=True)
    ]
    legs = leg_goals(dancer, positions, turnout, troubles)
    return Positions(times, facings_of(frames), turnout, pelvis, torso, head, arms, legs)


def _markers(frames: list[Frame], times: list[float]) -> tuple[Marker, ...]:
    return tuple(
        Marker(time, text)
        for time, frame in zip(times, frames, strict=True)
        for text in [f"bar {frame.bar}"] * frame.begins_bar + frame.comments
    )


def _touches(workings: Workings, parts: list[int]) -> Iterator[Touch]:
    """Each stay of a foot that bears weight, and of a hand or a foot on the body."""
    dancer, keys, lines = workings.dancer, workings.keys, [f.line for f in workings.score.frames]

    def stays(
        limb: Limb, times: Floats, holds: Flags, lasts: Flags, other: int | None
    ) -> Iterator[Touch]:
        """`holds` is by key, and `lasts` by the span after it."""
        firsts = times[holds & ~np.append(False, lasts)]
        ends = times[holds & ~np.append(lasts, False)].clip(max=workings.end)
        written = np.searchsorted(keys.times, firsts).clip(max=len(lines) - 1)
        for first, last, frame in zip(firsts.tolist(), ends.tolist(), written, strict=True):
            yield Touch(parts[limb.parts[2]], other, first, last, lines[frame])

    plan = workings.supports
    for leg, bears, planted in zip(dancer.legs, plan.bears, plan.planted, strict=True):
        yield from stays(leg, plan.times, bears, planted, None)
    every = [goals.touches for goals in keys.arms] + [goals.touches for goals in keys.legs]
    for limb, touches in zip(dancer.arms + dancer.legs, every, strict=True):
        for host in set(touches.hosts.tolist()) - {-1}:
            holds = touches.hosts == host
            yield from stays(limb, keys.times, holds, holds[1:] & ~changes(*touches), parts[host])
