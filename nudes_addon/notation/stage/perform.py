"""Has the engine dance any score's Choreographies, and makes one Motion of all its dancers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...choreography.model import Choreography
from ...choreography.parts import HAND_PARTS
from ...engine.allowances import allowances, touches_of
from ...engine.dance import Performance, dance
from ...engine.plan.agenda import Trouble
from ...engine.plan.floor.anatomy import footings_of
from ...engine.plan.plan import Plan
from ...engine.sample_frames import SAME_FRAME, frames_for
from ...engine.shoulders import with_slides
from ...geometry.arrays import Floats, batches, nearest_rows, runs_of
from ...motion.barre import with_barres
from ...motion.cues import Cue
from ...motion.motion import Motion, Touch
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from .costumes import in_costumes
from .figures import Cast
from .groups import Ensemble
from .placement import dancers_for, most_frames, on_stage, with_camera
from .settings import Settings

# A dance with more samples times parts than this keeps no Rehearsal, which would hold a second
# copy of its orientations.
_LARGEST_REHEARSAL = 2_000_000


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """A cache of the engine's results, so that after an edit only what changed is danced again.

    It only saves time, so a Motion that is pickled or deep-copied gets an empty one.
    """

    dancers: Sequence[Dancer] = ()
    performances: Sequence[Performance] = ()

    def __reduce__(self) -> tuple[type["Rehearsal"], tuple[()]]:
        return Rehearsal, ()


class Performed(NamedTuple):
    """The result of a performance.

    Attributes:
        motion: All the dancers, with the first one's scenery, any barres and a camera.
        troubles: For each dancer, what could not be danced as written. The spans are in seconds.
        written: The frame of the sample for each of the written moments. It may be very slightly
            off the frame that was asked for.
    """

    motion: Motion
    troubles: list[list[Trouble]]
    written: list[float]


@dataclass(frozen=True, eq=False)
class Company:
    """The figures that dance one score. Each list has an entry for each dancer.

    Attributes:
        casts: The figures, with their scenes.
        dancers: The same figures, measured for the engine.
        names: The dancers' names in the score.
        earlier: What was worked out for an earlier version of the score. It may be empty.
    """

    casts: list[Cast]
    dancers: list[Dancer]
    names: list[str]
    earlier: Rehearsal

    @classmethod
    def of(cls, casts: list[Cast], names: list[str], earlier: Rehearsal | None = None) -> "Company":
        earlier = earlier or Rehearsal()
        casts, dancers = dancers_for(in_costumes(casts), earlier.dancers)
        return cls(casts, dancers, names, earlier)

    @classmethod
    def called(cls, ensemble: Ensemble, settings: Settings, source: str) -> "Company":
        """Returns the figures that a score and its settings ask for."""
        calls = [member.call for member in ensemble.members]
        names = [call.name for call in calls]
        return cls.of(settings.casts(calls, source), names, settings.rehearsal)

    def perform(
        self, dances: list[Choreography], written: Sequence[float], last: float, fps: float
    ) -> Performed:
        """Dances a Choreography for each dancer, from frame 1 to frame `last`, rounded up.

        `written` are the frames of the score's own moments, in rising order. Each gets a sample.
        """
        dances = [each.in_seconds() for each in dances]
        last = float(np.ceil(last - SAME_FRAME))
        exact_frames = frames_for(dances, np.array(written), last, fps, most_frames(self.casts))
        frames = _snapped_to_whole(exact_frames)
        motion = self._standing_still(frames)

        is_rehearsed = motion.centres[..., 0].size <= _LARGEST_REHEARSAL
        # With no Rehearsal to keep, the engine can write straight into the motion's own array.
        stores = [
            None if is_rehearsed else _view_of(motion.orientations, parts)
            for parts in motion.dancers
        ]
        seconds = (exact_frames - 1) / fps
        performances = dance(self.dancers, dances, seconds, self.earlier.performances, stores)

        # The engine may have samples before frame 1 and after the last, which are not shown.
        shown = slice(*np.searchsorted(frames, (1, last + 1e-6)))
        motion = motion.resampled(lambda array: array[shown])
        motion = replace(motion, rate=fps, is_dense=True, touches=(), cues=())
        for performance in performances:
            motion = _with_performance(motion, performance, shown)
        barres = [plan.barre for each in performances for plan in each.plans if plan.barre]
        motion = with_barres(motion, [barre.rail for barre in barres])
        rehearsal = Rehearsal(self.dancers, performances) if is_rehearsed else None
        spans = {formation.span for each in dances for formation in each.formations}
        changes = sorted((1 + fps * e.start, 1 + fps * e.end) for e in spans if not e.is_start)
        motion = with_camera(replace(motion, rehearsal=rehearsal, formation_changes=tuple(changes)))
        keyed = frames[np.searchsorted(exact_frames, written)].tolist()
        return Performed(motion, _troubles_by_dancer(performances, len(dances)), keyed)

    def _standing_still(self, frames: Floats) -> Motion:
        """Returns all the figures held still, with centres and orientations to write into."""
        stills = [cast.scene.held(frames) for cast in self.casts]
        motion = on_stage(stills, self.casts, self.names)
        centres = np.require(motion.centres, requirements=["C", "W"])
        orientations = np.require(motion.orientations, requirements=["C", "W"])
        return replace(motion, centres=centres, orientations=orientations)


def _snapped_to_whole(frames: Floats) -> Floats:
    """Moves the sample that is nearest to each whole frame onto it.

    A written moment that is very near a whole frame stands in for that frame, and is keyed on it.
    """
    whole_frames = np.unique(frames.round())
    snapped = frames.copy()
    snapped[nearest_rows(frames, whole_frames)] = whole_frames
    return snapped


def _view_of(orientations: Floats, parts: list[int]) -> Floats | None:
    """Returns a view of these parts' orientations, or None if their indices are not consecutive."""
    start = parts[0]
    stop = parts[-1] + 1
    return orientations[:, start:stop] if parts == list(range(start, stop)) else None


def _troubles_by_dancer(performances: list[Performance], count: int) -> list[list[Trouble]]:
    troubles: list[list[Trouble]] = [[] for _ in range(count)]
    for performance in performances:
        for member, dancer in enumerate(performance.numbers):
            troubles[dancer] = performance.troubles(member)
    return troubles


def _with_performance(motion: Motion, performance: Performance, shown: slice) -> Motion:
    """Adds the movement and the contacts of one group of dancers who touch only each other.

    The movement is written into the motion's own arrays. `shown` picks the engine's samples that
    the motion has.
    """
    plans = performance.plans
    dancers_parts = [motion.dancers[dancer] for dancer in performance.numbers]
    touches = list(motion.touches)
    flat: list[Cue] = []
    for plan, piece, parts in zip(plans, performance.pieces, dancers_parts, strict=True):
        origins = piece.posture.origins[shown]
        turns = piece.posture.turns[shown]
        posture = Posture(plan.dancer.rest, origins, turns)
        _write_posture(motion, performance.move.of(posture) if performance.move else posture, parts)
        motion = with_slides(motion, plan, parts, shown)
        on_floor = list(_floor_touches(plan, parts, motion.frames, shown))
        touches += on_floor
        hands = [parts[arm.parts[2]] for arm in plan.dancer.arms]
        flat += [
            Cue("grasp", motion.parts[e.part], e.first, e.last) for e in on_floor if e.part in hands
        ]
    contacts, grasps = _contacts_and_grasps(motion, performance, dancers_parts)
    return replace(
        motion,
        touches=(*touches, *contacts),
        cues=(*motion.cues, *grasps, *flat),
        collision_rules=(*motion.collision_rules, *allowances(plans, dancers_parts)),
    )


def _write_posture(motion: Motion, posture: Posture, parts: list[int]) -> None:
    """Writes one dancer's poses into these parts of the motion, a batch of samples at a time."""
    for rows in batches(len(posture), len(parts)):
        batch = Posture(posture.rest, posture.origins[rows], posture.turns[rows])
        motion.orientations[rows, parts] = batch.turns
        motion.centres[rows, parts] = batch.ellipsoids().centres


def _floor_touches(plan: Plan, parts: list[int], frames: Floats, shown: slice) -> Iterator[Touch]:
    """Yields a Touch for each time that a part bears weight, and is not meant to slide."""
    for support, is_planted in plan.supports(shown, is_planted=True).items():
        part = parts[footings_of(plan.dancer)[support].segment]
        for start, stop in runs_of(is_planted):
            yield Touch(part, None, float(frames[start]), float(frames[stop - 1]), 0)


def _contacts_and_grasps(
    motion: Motion, performance: Performance, dancers_parts: list[list[int]]
) -> tuple[list[Touch], list[Cue]]:
    """Returns a Touch for each contact between parts, and a grasp cue for each hand in a hold."""
    touches = []
    # The key has no line, so a hand gets one grasp even if both dancers have the hold written.
    grasps: dict[Cue, Cue] = {}
    for contact, part, other in touches_of(performance.plans, dancers_parts):
        span = contact.span._replace(line=performance.own_line(contact.span))
        frames = 1 + np.multiply((span.start, span.end), motion.rate or 0)
        first, last = frames.clip(motion.frames[0], motion.frames[-1]).tolist()
        touches.append(Touch(part, other, first, last, span.line))
        if not contact.is_hold:
            continue
        for named, hand, held in ((contact.part, part, other), (contact.other, other, part)):
            if named.name in HAND_PARTS:
                grasp = Cue("grasp", motion.parts[hand], first, last, other=motion.parts[held])
                grasps.setdefault(grasp, grasp._replace(line=span.line))
    return touches, list(grasps.values())
