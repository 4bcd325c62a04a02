"""Dances a Score on a figure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.dancer import Dancer
from ...motion.dancing.dance import Dance, dance
from ...motion.dancing.positions import Positions
from ...motion.dancing.supports import Supports, plan_supports
from ...motion.flow import changes
from ...motion.framing import framed
from ...motion.limbs import Limb
from ...motion.motion import Count, Marker, Motion, Touch
from ...problems import NudesError
from ..figures import Cast
from ..words import Reporter
from .arms import arm_goals
from .legs import leg_goals
from .score import FACINGS, LIMBS, TRUNK, Frame, Score
from .styles import STYLES, Style
from .troubles import Troubles

_MAX_FILM_FRAMES = 400_000
_MAX_PART_FRAMES = 13_000_000
_TOUCHING = 0.003  # the widest gap that is one, in lengths of the leg


@dataclass(frozen=True, eq=False)
class Workings:
    """A score as planned for a dancer, with no movement yet between its frames."""

    score: Score
    dancer: Dancer
    fps: float
    keys: Positions
    supports: Supports
    troubles: Troubles
    gaps: Floats  # by limb and frame, once it has been danced: how far a touch falls short


def perform_score(score: Score, cast: Cast, fps: float, pace: float = 1.0) -> Motion:
    """`pace` multiplies every tempo."""
    if cast.lack():
        raise NudesError(cast.lack(), cast.scene.source)
    workings = plan(score, Dancer.of(cast.rest), fps, pace, len(cast.scene.parts))
    motion = danced_motion(workings, cast, slice(0, len(workings.keys.times)))
    return replace(motion, camera=framed(motion, cast.group))


def plan(score: Score, dancer: Dancer, fps: float, pace: float, parts: int = 1) -> Workings:
    frames, reporter = score.frames, Reporter(score.source)
    times = _frame_numbers(frames, fps / pace)
    most = min(_MAX_FILM_FRAMES, _MAX_PART_FRAMES // parts)
    if times[-1] > most:
        line = frames[int(np.searchsorted(times, most, side="right"))].line
        reporter.fail(line, f"from here the dance is over the limit of {most:,} frames of film")
    troubles = Troubles(frames, times.tolist(), reporter)
    keys = _positions(dancer, frames, times, STYLES[score.style], troubles)
    gaps = np.zeros((len(LIMBS), len(keys.times)))
    return Workings(score, dancer, fps, keys, plan_supports(dancer, keys), troubles, gaps)


def danced_motion(workings: Workings, cast: Cast, rows: slice) -> Motion:
    """The samples from the first of these frames to the last, with the facts of the whole score."""
    score, dancer, keys, troubles = (
        workings.score,
        workings.dancer,
        workings.keys,
        workings.troubles,
    )
    frames, times = score.frames, troubles.times
    first, last = times[rows][0], np.ceil(times[-1]) if rows.stop >= len(times) else times[rows][-1]
    wider = slice(max(rows.start - 1, 0), rows.stop + 1)  # for the way through the end frames
    samples = np.arange(np.ceil(first), last + 1e-9)
    danced = dance(dancer, keys.only(wider), workings.supports.only(wider), samples)
    workings.gaps[:, wider] = danced.gaps
    for limb, gaps in zip(LIMBS, workings.gaps, strict=True):
        signs = [frame.position.limbs[limb] for frame in frames]
        troubles.cannot_touch(signs, gaps > _TOUCHING * dancer.leg_length)
    motion = _in_scene(danced, cast)
    inside = slice(*np.searchsorted(motion.frames, (first - 1e-9, last + 1e-9)))
    return replace(
        motion.resampled(lambda array: array[inside]),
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
        workings=workings,
    )


def _frame_numbers(frames: list[Frame], fps: float) -> Floats:
    beats, tempos = np.array([(frame.beat, frame.tempo) for frame in frames]).T
    times = 1 + np.cumsum([0, *(np.diff(beats) * fps * 60 / tempos[:-1])])
    # Blender cannot tell a key from a whole frame that is very near.
    near = np.minimum(0.021, np.diff(times).min(initial=1) / 4)
    return np.where(np.abs(times - times.round()) < near, times.round(), times)


def _positions(
    dancer: Dancer, frames: list[Frame], times: Floats, style: Style, troubles: Troubles
) -> Positions:
    positions = [frame.position for frame in frames]
    if len(frames) == 1:
        positions, times = positions * 2, np.array([1.0, 2.0])
    eighths = np.array([FACINGS.index(position.facing) for position in positions])
    turns = (
        4 - (4 - np.diff(eighths, prepend=0)) % 8
    )  # the shorter way; a half turn is to the right
    turnout = np.radians([style.turnout if p.turnout is None else p.turnout for p in positions])
    pelvis, torso, head = (np.radians([p.trunk[part] for p in positions]) for part in TRUNK)
    arms = [
        arm_goals(dancer, arm, [position.limbs[limb] for position in positions], style, troubles)
        for arm, limb in zip(dancer.arms, ("larm", "rarm"), strict=True)
    ]
    legs = leg_goals(dancer, positions, turnout, troubles)
    return Positions(times, np.cumsum(turns) * np.pi / 4, turnout, pelvis, torso, head, arms, legs)


def _in_scene(danced: Dance, cast: Cast) -> Motion:
    """Among the scenery that came with the figure."""
    still = cast.scene.held(danced.times)
    centres, orientations = still.centres.copy(), still.orientations.copy()
    danced.fill(cast.group, centres, orientations)
    return replace(still, centres=centres, orientations=orientations)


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
        ends = times[holds & ~np.append(lasts, False)].clip(max=workings.troubles.times[-1])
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
