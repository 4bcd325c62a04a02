"""Contacts and collisions, each under the name of a performer that it concerns."""

from collections.abc import Iterator

import numpy as np

from ....motion.motion import Motion, is_constant
from ...collisions.detection import find_collisions
from ...collisions.rules import Search
from ..clock import NEAR, START, Clock, Told
from ..names import Names
from ..supports import Stance, merged, stances_of


def contacts(motion: Motion, names: Names, clock: Clock) -> Iterator[tuple[int, Told]]:
    spells: dict[tuple[int, str, str], list[Stance]] = {}
    for part, other, stay in _written(motion):
        teller, one, two = _pair(names, part, other)
        two = two.replace("chest", _face_of_chest(motion, part, other, stay))
        known = (teller, two, one) if (teller, two, one) in spells else (teller, one, two)
        spells.setdefault(known, []).append(stay)
    for (teller, one, two), stays in spells.items():
        # One that is made again by the key of its release has only shifted.
        keys = (Stance(clock.key_by(first), _release(clock, last)) for first, last in stays)
        for made, released in merged(keys):
            # It is made on its beat, whichever end of a movement names that.
            when = float(clock.frames[int(made)]) if made else START
            yield teller, Told(when, f"{one} {_agreeing('touches', one)} {two}")
            if released <= clock.last:
                yield teller, clock.told(f"{one} {_agreeing('leaves', one)} {two}", int(released))


def _face_of_chest(motion: Motion, part: int, other: int, stay: Stance) -> str:
    row = min(int(np.searchsorted(motion.frames, stay.first)), len(motion.frames) - 1)
    offset = motion.centres[row, part] - motion.centres[row, other]
    x, _, z = offset @ motion.orientations[row, other]
    return "side" if abs(x) > 1.5 * abs(z) else "chest" if z > 0 else "back"


def _release(clock: Clock, last: float) -> int:
    return clock.key_after(last) + bool(last > clock.frames[-1] - NEAR)


def _written(motion: Motion) -> Iterator[tuple[int, int, Stance]]:
    """Touches, and the joints that are made or broken."""
    for touch in motion.touches:
        if touch.other is not None:
            yield touch.part, touch.other, Stance(touch.first, touch.last)
    if not is_constant(motion.joined):
        for joint in np.flatnonzero(~motion.joined.all(axis=0)):
            part, other = motion.joints[joint].parts
            for stay in stances_of(motion.frames, motion.joined[:, joint]):
                yield part, other, stay


def collisions(motion: Motion, names: Names, clock: Clock) -> Iterator[tuple[int, Told]]:
    """Those of one foot's toes and heel, say, are one."""
    numbers = {name: part for part, name in enumerate(motion.parts)}
    deepest: dict[tuple[int, frozenset[str], int], tuple[float, float, str]] = {}
    for event in find_collisions(motion, Search()):
        teller, one, two = _pair(names, numbers[event.parts[0]], numbers.get(event.parts[1]))
        text = f"Collision: {one} {_agreeing('goes', one)} {event.depth:.0f} mm into {two}"
        pair = teller, frozenset((one, two)), clock.key_by(event.worst)
        deepest[pair] = max(deepest.get(pair, (0.0, 0.0, "")), (event.depth, event.worst, text))
    for (teller, *_), (_, frame, text) in deepest.items():
        yield teller, Told(frame, text)


def _pair(names: Names, part: int, other: int | None) -> tuple[int, str, str]:
    teller = names.owners[part]
    if other is not None and names.performers[teller].is_scenery:
        teller = names.owners[other]
    return teller, names.of(part, teller), names.of(other, teller)


def _agreeing(verb: str, subject: str) -> str:
    plurals = {"touches": "touch", "leaves": "leave", "goes": "go"}
    return plurals[verb] if subject.endswith((" hips", " shoulders")) else verb
