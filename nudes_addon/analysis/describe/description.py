"""All that there is to tell of each performer, in the order that it is told."""

from collections.abc import Iterator

import numpy as np

from ...motion.motion import Motion, Touch
from ...motion.poses.balance import LEVEL
from .body import Body
from .clock import START, Clock, Told
from .layout import laid_out
from .names import Names, Performer
from .supports import TRUNK, Supports
from .topics.arms import arm_gestures
from .topics.floorwork import floorwork
from .topics.legs import leg_gestures
from .topics.meetings import collisions, contacts
from .topics.steps import Footwork
from .topics.travel import stage_place, travels
from .topics.trunk import head_movements, trunk_movements
from .topics.turns import told_tumbles, told_turns, tumbles_of, turns_of

_NO_HUMAN = "this is not a human figure, so only its travel, contacts and collisions are told"


def describe(motion: Motion, fps: float, tell_collisions: bool = True) -> str:
    """`fps` counts the seconds of a motion that has no rate of its own."""
    clock, names = Clock.of(motion, fps), Names(motion)
    floor: list[list[Touch]] = [[] for _ in names.performers]
    for touch in motion.touches:
        if touch.other is None:
            floor[names.owners[touch.part]].append(touch)
    told = [
        [*_performance(motion, each, touches, clock)]
        for each, touches in zip(names.performers, floor, strict=True)
    ]
    found = collisions(motion, names, clock) if tell_collisions else ()
    for teller, each in (*contacts(motion, names, clock), *found):
        told[teller].append(each)
    parts = {each.name: own for each, own in zip(names.performers, told, strict=True) if own}
    return laid_out(motion, clock, parts)


def _performance(
    motion: Motion, performer: Performer, floor: list[Touch], clock: Clock
) -> Iterator[Told]:
    if performer.is_scenery:
        return
    own, rest = motion.only(performer.parts), performer.rest
    if rest.roles.missing:
        yield Told(START, _NO_HUMAN)
        yield from (told for *_, told in travels(own, rest, clock, np.ones(3)))
        return
    body = Body(own, rest, clock)
    if motion.counts:  # a script has no stage, but only a camera
        yield Told(START, f"starts {stage_place(body.centre('pelvis')[0])}")
    numbers = {part: number for number, part in enumerate(performer.parts)}
    yield from _dance(Supports(body, [t._replace(part=numbers[t.part]) for t in floor]))


def _dance(supports: Supports) -> Iterator[Told]:
    body, clock, footwork = supports.body, supports.body.clock, Footwork(supports)
    turns, tumbles = list(turns_of(body)), tumbles_of(body)
    # A body that is going over has no front, and the head of one that spins is only spotting.
    tumbling = {k for s in tumbles for k in range(clock.key_by(s.first), clock.key_after(s.last))}
    spinning = {k for t in turns if abs(t.eighths) > 5 for k in range(t.since + 1, t.key)}
    lying = {key for key, frame in enumerate(clock.frames) if supports.bears(TRUNK, frame)}
    facing, *turning = told_turns(footwork, turns)
    yield facing
    yield from footwork.told
    yield from floorwork(supports)
    yield from turning
    yield from told_tumbles(body, tumbles)
    yield from _gliding(footwork)
    yield from leg_gestures(footwork, tumbling)
    yield from arm_gestures(supports)
    yield from trunk_movements(body, tumbling | lying)
    yield from head_movements(body, spinning)


def _gliding(footwork: Footwork) -> Iterator[Told]:
    """Travel with no change of support, as when a dancer is carried."""
    body, frames = footwork.body, footwork.clock.frames
    changes = np.sort(
        [end for stays in footwork.supports.stays.values() for s in stays for end in s]
    )
    changes = changes[(changes > frames[0]) & (changes < frames[-1])]
    for since, key, told in travels(body.motion, body.rest, body.clock, LEVEL):
        first, last = np.searchsorted(changes, frames[[since, key]] + (-1, 1))
        if first == last and not footwork.supports.is_down(frames[key]):
            yield told
