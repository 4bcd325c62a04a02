"""From any score's Choreographies to one Motion of its dancers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...choreography.model import Choreography
from ...choreography.parts import HAND_PARTS
from ...engine.allowances import allowances, touches_of
from ...engine.dance import Performance, dance
from ...engine.locomotion.supports import FEET, HANDS, HIPS, KNEES
from ...engine.plan.agenda import Trouble
from ...engine.plan.curves.timing import rows_in
from ...engine.plan.plan import Plan
from ...engine.sample_frames import SAME_FRAME, frames_for
from ...engine.windows import shrugged
from ...geometry.arrays import Floats, batches, nearest_rows, runs_of
from ...motion.cues import Cue
from ...motion.motion import Motion, Touch
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from .figures import Cast
from .placement import dancers_for, most_frames, on_stage, with_camera

_ROLES = dict(
    zip((*FEET, *KNEES, *HANDS, HIPS), (*FEET, "lleg", "rleg", *HANDS, "pelvis"), strict=True)
)
_MOST_REHEARSED = 2_000_000  # parts in samples; a larger dance is not kept for an edit's sake


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """What was worked out for a dance. It only saves time, so a copy of its Motion goes without."""

    dancers: Sequence[Dancer] = ()
    performances: Sequence[Performance] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return Rehearsal, ()


class Performed(NamedTuple):
    motion: Motion
    troubles: list[list[Trouble]]  # by dancer, with their spans in seconds
    written: list[float]  # the frames on which the written moments fall


@dataclass(frozen=True, eq=False)
class Company:
    casts: list[Cast]
    dancers: list[Dancer]
    names: list[str]
    earlier: Rehearsal

    @classmethod
    def of(cls, casts: list[Cast], names: list[str], earlier: Rehearsal | None = None) -> "Company":
        earlier = earlier or Rehearsal()
        return cls(*dancers_for(casts, earlier.dancers), names, earlier)

    def perform(
        self, dances: list[Choreography], written: Sequence[float], last: float, fps: float
    ) -> Performed:
        """From frame 1 to the `last`. It has a sample on each of the rising `written` frames."""
        dances, last = [each.in_seconds() for each in dances], float(np.ceil(last - SAME_FRAME))
        exact = frames_for(dances, np.array(written), last, fps, most_frames(self.casts))
        # A written moment that is very near a whole frame is keyed on that.
        wholes = np.unique(exact.round())
        frames = exact.copy()
        frames[nearest_rows(exact, wholes)] = wholes
        rows = slice(*np.searchsorted(frames, (1, last + 1e-6)))

        stills = [cast.scene.held(frames) for cast in self.casts]
        motion = on_stage(stills, self.casts, self.names)
        centres, turns = (np.require(e, requirements=["C", "W"]) for e in motion.ellipsoids()[:2])
        motion = replace(motion, centres=centres, orientations=turns)
        is_kept = centres[..., 0].size <= _MOST_REHEARSED
        stores = [None if is_kept else _view(turns, parts) for parts in motion.dancers]
        times = (exact - 1) / fps
        performances = dance(self.dancers, dances, times, self.earlier.performances, stores)

        motion = motion.resampled(lambda array: array[rows])
        motion = replace(motion, rate=fps, is_dense=True, touches=(), cues=())
        troubles: list[list[Trouble]] = [[] for _ in dances]
        for performance in performances:
            motion = _with_party(motion, performance, rows)
            for member, number in enumerate(performance.numbers):
                troubles[number] = performance.troubles(member)
        motion = replace(
            motion, rehearsal=Rehearsal(self.dancers, performances) if is_kept else None
        )
        return Performed(
            with_camera(motion), troubles, frames[np.searchsorted(exact, written)].tolist()
        )


def _view(turns: Floats, parts: list[int]) -> Floats | None:
    """Of those parts' turns, if they lie side by side."""
    is_run = parts == list(range(parts[0], parts[-1] + 1))
    return turns[:, parts[0] : parts[-1] + 1] if is_run else None


def _with_party(motion: Motion, performance: Performance, rows: slice) -> Motion:
    """It writes their movement into the motion's own arrays."""
    parts, touches = (
        [motion.dancers[number] for number in performance.numbers],
        list(motion.touches),
    )
    for plan, piece, own in zip(performance.plans, performance.pieces, parts, strict=True):
        origins, turns = piece.posture.origins[rows], piece.posture.turns[rows]
        for run in batches(len(origins), len(own)):
            motion.orientations[run, own] = turns[run]
            motion.centres[run, own] = (
                Posture(plan.dancer.rest, origins[run], turns[run]).ellipsoids().centres
            )
        motion = shrugged(motion, plan, own, rows)
        touches += _on_floor(plan, own, motion.frames, rows)
    cues: dict[Cue, Cue] = {}
    for contact, part, other in touches_of(performance.plans, parts):
        first, last = np.clip(
            1 + np.multiply(contact.span[:2], motion.rate or 0), *motion.frames[[0, -1]]
        ).tolist()
        touches.append(Touch(part, other, first, last, contact.span.line))
        # There is one grasp for each hand in a hold, even if both dancers have it written.
        for each, pair in ((contact.part, (part, other)), (contact.other, (other, part))):
            if contact.is_hold and each.name in HAND_PARTS:
                cue = Cue("grasp", motion.parts[pair[0]], first, last, other=motion.parts[pair[1]])
                cues.setdefault(cue, cue._replace(line=contact.span.line))
    rules = motion.collision_rules + tuple(allowances(performance.plans, parts))
    return replace(
        motion, touches=tuple(touches), cues=(*motion.cues, *cues.values()), collision_rules=rules
    )


def _on_floor(plan: Plan, parts: list[int], frames: Floats, rows: slice) -> Iterator[Touch]:
    """Each time for which a part bears weight, and is not meant to slide."""
    is_upright = np.ones(len(plan.times), dtype=bool)
    for tumble in plan.dance.tumbles:
        is_upright[rows_in(plan.times, *tumble.span[:2])] = False
    for support, stay in plan.stays.items():
        stays = (stay.down & (stay.sliding < 1e-9) & is_upright)[rows]
        for first, last in frames[runs_of(stays) - (0, 1)].tolist():
            yield Touch(parts[plan.dancer.part(_ROLES[support])], None, first, last, 0)
