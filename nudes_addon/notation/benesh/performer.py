"""Dances a Score on a figure."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.dancer import Dancer
from ...motion.dancing.dance import Dance, dance
from ...motion.dancing.positions import Positions
from ...motion.flow import changes
from ...motion.framing import framed
from ...motion.limbs import Limb
from ...motion.motion import Count, Marker, Motion, Touch
from ...problems import NudesError
from ..figures import Cast
from ..words import Reporter
from .arms import arm_goals
from .legs import leg_goals
from .score import FACINGS, TRUNK, Frame, Score
from .styles import STYLES, Style
from .troubles import Troubles

_MAX_FILM_FRAMES = 400_000
_MAX_PART_FRAMES = 13_000_000
_TOUCHING = 0.003  # the widest gap that is one, in lengths of the leg


def perform_score(score: Score, cast: Cast, fps: float, pace: float = 1.0) -> Motion:
    """`pace` multiplies every tempo."""
    if cast.lack():
        raise NudesError(cast.lack(), cast.scene.source)
    frames, reporter = score.frames, Reporter(score.source)
    times = _frame_numbers(frames, fps / pace)
    most = min(_MAX_FILM_FRAMES, _MAX_PART_FRAMES // len(cast.scene.parts))
    if times[-1] > most:
        line = frames[int(np.searchsorted(times, most, side="right"))].line
        reporter.fail(line, f"from here the dance is over the limit of {most:,} frames of film")
    dancer, troubles = Dancer.of(cast.rest), Troubles(frames, reporter)
    keys = _positions(dancer, frames, times, STYLES[score.style], troubles)
    danced = dance(dancer, keys, np.arange(1, np.ceil(times[-1]) + 1))
    for limbs, gaps in (("larm", "rarm"), danced.arm_gaps), (("lleg", "rleg"), danced.leg_gaps):
        for limb, gap in zip(limbs, gaps, strict=True):
            signs = [frame.position.limbs[limb] for frame in frames]
            troubles.cannot_touch(signs, np.abs(gap) > _TOUCHING * dancer.leg_length)
    notices = score.notices + sorted(reporter.notices.values(), key=lambda each: each.line or 0)
    return replace(
        _in_scene(danced, cast),
        source=score.source,
        notices=notices,
        rate=fps,
        counts=tuple(
            Count(t, f.bar, f.count + f.beat % 1, f.line)
            for t, f in zip(times.tolist(), frames, strict=True)
        ),
        markers=_markers(frames, times),
        touches=tuple(_touches(dancer, keys, danced, cast.group, [f.line for f in frames])),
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
    """Among the scenery that came with the figure, and seen from the audience."""
    still = cast.scene.held(danced.times)
    centres, orientations = still.centres.copy(), still.orientations.copy()
    danced.fill(cast.group, centres, orientations)
    motion = replace(still, centres=centres, orientations=orientations)
    return replace(motion, camera=framed(motion, cast.group))


def _markers(frames: list[Frame], times: Floats) -> tuple[Marker, ...]:
    return tuple(
        Marker(time, text)
        for time, frame in zip(times.tolist(), frames, strict=True)
        for text in [f"bar {frame.bar}"] * frame.begins_bar + frame.comments
    )


def _touches(
    dancer: Dancer, keys: Positions, danced: Dance, parts: list[int], lines: list[int]
) -> Iterator[Touch]:
    """Each stay of a foot that bears weight, and of a hand or a foot on the body."""

    def stays(
        limb: Limb, times: Floats, holds: Flags, lasts: Flags, other: int | None
    ) -> Iterator[Touch]:
        """`holds` is by key, and `lasts` by the span after it."""
        firsts = times[holds & ~np.append(False, lasts)]
        ends = times[holds & ~np.append(lasts, False)].clip(max=danced.times[-1])
        written = np.searchsorted(keys.times, firsts).clip(max=len(lines) - 1)
        for first, last, frame in zip(firsts.tolist(), ends.tolist(), written, strict=True):
            yield Touch(parts[limb.parts[2]], other, first, last, lines[frame])

    plan = danced.supports
    for leg, bears, planted in zip(dancer.legs, plan.bears, plan.planted, strict=True):
        yield from stays(leg, plan.times, bears, planted, None)
    every = [goals.touches for goals in keys.arms] + [goals.touches for goals in keys.legs]
    for limb, touches in zip(dancer.arms + dancer.legs, every, strict=True):
        for host in set(touches.hosts.tolist()) - {-1}:
            holds = touches.hosts == host
            yield from stays(limb, keys.times, holds, holds[1:] & ~changes(*touches), parts[host])
