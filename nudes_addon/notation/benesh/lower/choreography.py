"""Lowers one stave into a Choreography. A position is reached on its frame, from the one before."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ....choreography.contacts import TOUCH, Contact, Site
from ....choreography.goals import (
    BODY_AXES,
    Contraction,
    Direction,
    Goal,
    Orientation,
    Revolution,
    Vector,
    vector_of,
)
from ....choreography.model import Choreography
from ....choreography.parts import BODY, Part
from ....choreography.spans import Span
from ....choreography.supports import Location
from ....choreography.tempo import TempoMap
from ....motion.easing import changes
from ....motion.poses.dancer import Dancer
from ....motion.poses.two_bone_ik import Limb
from ...stage.placement import METRE
from ..model import TRUNK, Frame, Score
from ..styles import STYLES, for_signs
from .arms import arm_keys
from .keys import ArmKeys, Touches
from .legs import leg_keys
from .phrasing import Phrasing
from .steps import Footing
from .warnings import Troubles

_TRUNK_PARTS = dict(zip(TRUNK, map(Part, ("pelvis", "chest", "head")), strict=True))


def tempo_of(frames: list[Frame]) -> TempoMap:
    """With its first frame as beat 0."""
    first = frames[0].beat
    tempos = [
        frames[0],
        *(frame for before, frame in pairwise(frames) if frame.tempo != before.tempo),
    ]
    return TempoMap(tuple((frame.beat - first, frame.tempo) for frame in tempos))


def lowered(
    score: Score, dancer: Dancer, tempo: TempoMap, home: complex, troubles: Troubles
) -> Choreography:
    """`home` is where the dancer starts, unless a location says otherwise."""
    frames, style = score.frames, STYLES[score.style]
    positions, phrasing = [frame.position for frame in frames], Phrasing(dancer, frames)
    dance = Choreography(tempo, style, home)
    for name in TRUNK:
        dance.goals += _trunk_goals(name, frames, phrasing)
    for arm, name in zip(dancer.arms, ("larm", "rarm"), strict=True):
        signs = [position.limbs[name] for position in positions]
        keys = arm_keys(dancer, arm, signs, for_signs(score.style), troubles)
        dance.goals += _arm_goals(arm, name, keys, phrasing)
        dance.contacts += _contacts(Part("hand", arm.side), name, keys.touches, phrasing)

    turnout = np.radians([style.turnout if p.turnout is None else p.turnout for p in positions])
    legs = leg_keys(dancer, positions, turnout, troubles)
    Footing(dance, dancer, legs, turnout, phrasing, troubles).lower()
    for leg, name, own in zip(dancer.legs, ("lleg", "rleg"), legs, strict=True):
        dance.contacts += _contacts(Part("foot", leg.side), name, own.touches, phrasing)
    for frame, beat in zip(frames, phrasing.beats, strict=True):
        if frame.location:
            across, forward, line = frame.location
            dance.locations.append(
                Location(Span(beat, beat, line), METRE * complex(forward, across))
            )
    if score.is_excerpt and dance.locations:
        dance.place = None
    return dance


def _trunk_goals(name: str, frames: list[Frame], phrasing: Phrasing) -> Iterator[Goal]:
    last: tuple[float, ...] = (0.0, 0.0, 0.0)
    for key, frame in enumerate(frames):
        if (angles := frame.position.trunk[name]) != last:
            yield Orientation(
                _TRUNK_PARTS[name], phrasing.span(name, key), *map(math.radians, angles)
            )
        last = angles


def _arm_goals(arm: Limb, name: str, keys: ArmKeys, phrasing: Phrasing) -> Iterator[Goal]:
    """An arm has none until it is first written, and so hangs and swings as the style has it."""
    whole, forearm, hand = (Part(each, arm.side) for each in ("arm", "forearm", "hand"))
    fronts = arm.frames(keys.angles._replace(bend=0 * keys.twist))[0][:, :, 2]
    is_written = np.array([frame.position.limbs[name].line > 0 for frame in phrasing.frames])
    is_new = np.append(True, changes(*keys.angles, keys.twist, keys.curl, is_written))
    vias = [name in frame.vias for frame in phrasing.frames]
    for key in np.flatnonzero((is_written & is_new) | vias).tolist():
        span, direction = phrasing.span(name, key), vector_of(keys.angles.direction[key])
        via: Vector | None = phrasing.via(name, key)
        yield Direction(whole, span, direction, BODY_AXES, front=vector_of(fronts[key]), via=via)
        yield Contraction(whole, span, float(keys.angles.bend[key]))
        yield Revolution(forearm, span, arm.side * float(keys.twist[key]), is_from_neutral=True)
        yield Orientation(hand, span, tilt=arm.side * float(keys.curl[key]))


def _contacts(part: Part, name: str, touches: Touches, phrasing: Phrasing) -> Iterator[Contact]:
    """Each lasts for as long as its sign does."""
    firsts = np.flatnonzero(np.append(True, changes(*touches))).tolist()
    for first, after in pairwise([*firsts, len(phrasing.frames)]):
        if touches.hosts[first] >= 0:
            coming = phrasing.span(name, first)
            going = (
                phrasing.span(name, after)
                if after < len(phrasing.frames)
                else Span(math.inf, math.inf)
            )
            site = Site(
                int(touches.hosts[first]),
                vector_of(touches.points[first]),
                vector_of(touches.sides[first]),
            )
            span, within = Span(coming.end, going.start, coming.line), Span(coming.start, going.end)
            yield Contact(part, span, TOUCH, BODY, site=site, within=within)
