"""Dances a Laban score."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ...geometry.arrays import Floats, apply
from ...motion.cues import Cue, during
from ...motion.dancer import Dancer
from ...motion.motion import CollisionRule, Count, Marker, Motion, Touch
from ...motion.simulator.bodies import HAND_PARTS, segment_of
from ...motion.simulator.cycle import Performance, simulate
from ...motion.simulator.instructions import BEARING, FLOOR, TOUCH, Contact, Part, Program
from ...motion.stepping.supports import FEET, HANDS, HIPS, KNEES
from ..casting import Call
from ..figures import Cast
from ..settings import Settings
from ..staging import LAST_REST, SAMPLES, dancers_for, in_scene, most_frames, on_stage
from ..words import Reporter
from .compiler import compiled
from .cueing import cues_of
from .extent import check_extent
from .score import Score, Sign

_RUN_UP = 1.5  # seconds, for a dance that is under way
_ROLES = dict(
    zip((*FEET, *KNEES, *HANDS, HIPS), (*FEET, "lleg", "rleg", *HANDS, "pelvis"), strict=True)
)


def perform_laban(score: Score, settings: Settings) -> Motion:
    reporter, fps = Reporter(score.source), settings.fps
    score = replace(score, style=(settings.dance_style or score.style).lower())
    tempo = score.tempo * settings.pace(score.tempo)
    calls = [Call(staff.name, staff.figure, staff.figure_line) for staff in score.staffs]
    casts, dancers = dancers_for(settings.casts(calls, score.source))
    check_extent(score, tempo, most_frames(casts) / max(SAMPLES, fps) / 60, reporter)
    programs, danced = compiled(score, tempo, reporter)
    programs = [replace(program, is_literal=settings.is_literal) for program in programs]
    pace = fps * 60 / tempo  # frames in a beat
    end = max((sign.end for signs in danced for sign in signs), default=0.0)
    counts = _counts(score, danced, end, pace)
    frames = _samples(counts, fps, any(program.is_under_way for program in programs))
    times = (frames - 1) / fps
    performances = simulate(dancers, programs, times)
    slips = {notice.line for notice in score.notices if notice.is_warning}
    for when, message in (each for own in performances for each in own.troubles):
        if when.line not in slips:  # A slip has been told of already, with what may be meant.
            reporter.warn(when.line, message, frame=max(1 + when.start * fps, 1))
    motions = [
        _motion(cast, dancer, own, frames, fps)
        for cast, dancer, own in zip(casts, dancers, performances, strict=True)
    ]
    motion = on_stage(motions, casts, [staff.name for staff in score.staffs])
    contacts = list(_contacts(motion, dancers, programs, fps))
    touches = tuple(touch for _, touch in contacts)
    motion = replace(
        motion,
        source=score.source,
        rate=fps,
        is_dense=True,
        counts_beginnings=True,
        counts=counts,
        markers=_markers(score, danced, end, pace),
        touches=motion.touches + touches,
        cues=(*_cues(motion, dancers, danced, pace), *_grasps(motion, contacts)),
        collision_rules=motion.collision_rules + tuple(_grips(motion, dancers, touches)),
        notices=sorted(
            [*score.notices, *reporter.notices.values()], key=lambda each: each.line or 0
        ),
        workings=score,
    )
    first = settings.first or 0
    if first > end:
        reporter.fail(None, f"there is no beat {first}: the dance has {end:g}")
    return _excerpt(motion, 1 + first * pace, 1 + (first + (settings.length or math.inf)) * pace)


def _counts(score: Score, danced: list[list[Sign]], end: float, pace: float) -> tuple[Count, ...]:
    """Each sign's start and end; and each other beat, which has no line."""
    lines = {max(beat, 0): s.line for signs in danced for s in signs for beat in (s.end, s.beat)}
    counts = list[Count]()
    for beat in sorted({*lines, *range(math.floor(end) + 1)}):
        frame, line = 1 + beat * pace, lines.get(beat, 0)
        # Blender cannot tell keys apart that are very near each other.
        frame = float(round(frame)) if abs(frame - round(frame)) < 0.021 else frame
        if not counts or frame > counts[-1].frame + 0.021:
            counts.append(Count(frame, *score.bar_of(beat), line))
    return tuple(counts)


def _samples(counts: tuple[Count, ...], fps: float, is_under_way: bool) -> Floats:
    split, written = math.ceil(SAMPLES / fps), np.array([count.frame for count in counts])
    first = 1 - math.ceil(_RUN_UP * fps) * is_under_way
    last = math.ceil(written[-1] + LAST_REST * fps)
    even = np.arange(first * split, last * split + 1) / split
    nearest = written[np.interp(even, written, range(len(written))).round().astype(int)]
    return np.union1d(even[(np.abs(even - nearest) > 0.3 / split) | (even % 1 == 0)], written)


def _motion(cast: Cast, dancer: Dancer, own: Performance, frames: Floats, fps: float) -> Motion:
    shapes = own.posture.ellipsoids()
    motion = in_scene(cast, dancer, frames)
    motion.centres[:, cast.group], motion.orientations[:, cast.group] = shapes[:2]
    stays: dict[str, list[list[float]]] = {}
    for each in own.supports:
        spans = stays.setdefault(each.part, [])
        if spans and each.start <= spans[-1][1]:
            spans[-1][1] = each.end
        else:
            spans.append([each.start, each.end])
    touches = tuple(
        Touch(cast.group[dancer.part(_ROLES[part])], None, 1 + start * fps, 1 + end * fps, 0)
        for part, spans in stays.items()
        for start, end in spans
    )
    return _shrugged(replace(motion, touches=touches), cast, dancer, own.shrugs)


def _shrugged(motion: Motion, cast: Cast, dancer: Dancer, shrugs: list[Floats]) -> Motion:
    """A figure has no collar bones, so an arm's joint slides on the shoulders."""
    if not any(np.abs(shrug).max() > 0.01 for shrug in shrugs):
        return motion
    tree, offsets = dancer.rest.tree, motion.offsets.copy()
    for arm, shrug in zip(dancer.arms, shrugs, strict=True):
        upper, carrier = cast.group[arm.parts[0]], cast.group[tree.parent[arm.parts[0]]]
        joint = next(n for n, each in enumerate(motion.joints) if {*each.parts} == {upper, carrier})
        offsets[:, joint, motion.joints[joint].parts.index(carrier)] += shrug
        parts = [cast.group[part] for part in tree.branch(arm.parts[0])]
        motion.centres[:, parts] += apply(motion.orientations[:, carrier], shrug)[:, None]
    return replace(motion, offsets=offsets)


def _contacts(
    motion: Motion, dancers: list[Dancer], programs: list[Program], fps: float
) -> Iterator[tuple[Contact, Touch]]:
    for number, program in enumerate(programs):
        for each in (
            c for c in program.contacts if c.kind in (TOUCH, BEARING) and c.other != FLOOR
        ):
            whose = number if each.partner is None else each.partner
            part = motion.dancers[number][segment_of(dancers[number], each.part)]
            other = motion.dancers[whose][segment_of(dancers[whose], each.other, each.surface)]
            first, last = np.clip(
                1 + np.multiply(each.when[:2], fps), *motion.frames[[0, -1]]
            ).tolist()
            yield each, Touch(part, other, first, last, each.when.line)


def _cues(
    motion: Motion, dancers: list[Dancer], danced: list[list[Sign]], pace: float
) -> Iterator[Cue]:
    def name_of(number: int, part: Part) -> str:
        return motion.parts[motion.dancers[number][segment_of(dancers[number], part)]]

    whole = float(motion.frames[0]), float(motion.frames[-1])
    for number, signs in enumerate(danced):
        yield from cues_of(signs, number, name_of, pace, whole)


def _grasps(motion: Motion, contacts: list[tuple[Contact, Touch]]) -> list[Cue]:
    """One for each hand in a hold, even if both dancers have it written."""
    cues: dict[Cue, Cue] = {}
    for contact, touch in contacts:
        ends = motion.parts[touch.part], motion.parts[touch.other or 0]
        for part, (own, other) in ((contact.part, ends), (contact.other, ends[::-1])):
            if contact.is_hold and part.name in HAND_PARTS:
                cue = Cue("grasp", own, touch.first, touch.last, other=other)
                cues.setdefault(cue, cue._replace(line=touch.line))
    return list(cues.values())


def _grips(
    motion: Motion, dancers: list[Dancer], touches: tuple[Touch, ...]
) -> Iterator[CollisionRule]:
    """A hand is rigid, so it may press into what it holds by its own thickness."""
    segments = {
        group[leader]: [group[part] for part in segment.parts]
        for dancer, group in zip(dancers, motion.dancers, strict=True)
        for leader, segment in dancer.segments.items()
    }
    for dancer, group in zip(dancers, motion.dancers, strict=True):  # a back is one surface
        spine = [group[part] for part in dancer.rest.spine()]
        trunk = [part for each in spine for part in segments[each]]
        segments |= dict.fromkeys(spine, trunk)
    for part, other in {(each.part, each.other or 0) for each in touches}:
        depth = 2 * float(np.abs(motion.semi_axes[0, part]).min())
        for pair in product(segments[part], segments[other]):
            yield CollisionRule(-1e6, *pair, True, min(depth, 30.0))


def _markers(score: Score, danced: list[list[Sign]], end: float, pace: float) -> tuple[Marker, ...]:
    bars = range(max(math.ceil(end / score.beats - 1e-6), 1))
    markers = {Marker(1 + bar * score.beats * pace, f"bar {bar + 1}") for bar in bars}
    markers |= {
        Marker(1 + max(sign.beat, 0) * pace, sign.text or ", ".join(sorted(sign.words)))
        for signs in danced
        for sign in signs
        if sign.kind in ("comment", "effort", "shape")
    }
    return tuple(sorted(markers))


def _excerpt(motion: Motion, first: float, last: float) -> Motion:
    """With its first frame as frame 1."""
    rows = np.flatnonzero((motion.frames > first - 0.03) & (motion.frames < last + 0.03))
    if len(rows) == len(motion.frames):
        return motion
    first, last = motion.frames[rows[[0, -1]]].tolist()
    piece = motion.resampled(lambda array: array[rows])
    piece = replace(
        piece,
        counts=tuple(each for each in motion.counts if first <= each.frame <= last),
        cues=during(motion.cues, first, last),
        markers=tuple(each for each in motion.markers if first - 0.03 < each.frame <= last),
        touches=tuple(
            each._replace(first=max(each.first, first), last=min(each.last, last))
            for each in motion.touches
            if each.last >= first and each.first <= last
        ),
    )
    return piece.retimed(2 - first, 1)
