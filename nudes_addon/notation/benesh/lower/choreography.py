"""Lowers one stave into a Choreography.

A position is reached on its frame, and the movement to it starts at the frame before.
"""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from ....choreography.barre import BarreHold
from ....choreography.contacts import TOUCH, Contact, Site
from ....choreography.goals import (
    BODY_AXES,
    Contraction,
    Direction,
    Goal,
    Orientation,
    Revolution,
    vector_of,
)
from ....choreography.model import Choreography
from ....choreography.parts import BODY, FOOT, Part
from ....choreography.spans import LONG_AGO, Span
from ....choreography.styles import Style
from ....choreography.supports import Location
from ....choreography.tempo import TempoMap
from ....motion.easing import changes
from ....motion.poses.dancer import Dancer
from ....motion.poses.two_bone_ik import Limb
from ...stage.placement import METRE
from ..model import TRUNK, Score
from .arms import ARMS, arm_keys, through_first
from .company import add_company
from .keys import NO_TOUCH, ArmKeys, Touches
from .legs import LEGS, leg_keys
from .phrasing import Phrasing
from .sign_warnings import SignWarnings
from .steps import FootworkLowering

_TRUNK_PARTS = {"pelvis": Part("pelvis"), "torso": Part("chest"), "head": Part("head")}


def lower_stave(
    score: Score, dancer: Dancer, tempo: TempoMap, home: complex, warnings: SignWarnings
) -> Choreography:
    """Returns what one stave asks of its dancer.

    `home` is the place on the floor where the dancer starts, unless a location says otherwise.
    """
    phrasing = Phrasing(dancer, score.frames)
    dance = Choreography(tempo, score.dance_style, home, is_under_way=score.is_under_way)
    for name in TRUNK:
        dance.goals += _trunk_goals(name, phrasing)
    # The legs come first, since a pirouette sets the arms' time too.
    _add_legs(dance, dancer, phrasing, warnings)
    _add_arms(dance, score, dancer, phrasing, warnings)
    add_company(dance, phrasing)
    dance.locations += _locations(phrasing)
    dance.barre_holds += _barre_holds(phrasing)
    if score.is_excerpt and dance.locations:
        # The steps before the excerpt are unknown, so it starts wherever its first location needs.
        dance.place = None
    return dance


def _add_arms(
    dance: Choreography, score: Score, dancer: Dancer, phrasing: Phrasing, warnings: SignWarnings
) -> None:
    for arm, name in zip(dancer.arms, ARMS, strict=True):
        signs = [frame.position.limbs[name] for frame in score.frames]
        keys = arm_keys(dancer, arm, signs, dance.style.for_signed_arms(), warnings)
        dance.goals += _arm_goals(arm, name, keys, phrasing, dance.style)
        dance.contacts += _contacts(Part("hand", arm.side), name, keys.touches, phrasing)


def _add_legs(
    dance: Choreography, dancer: Dancer, phrasing: Phrasing, warnings: SignWarnings
) -> None:
    positions = [frame.position for frame in phrasing.frames]
    usual = dance.style.turnout
    turnout = np.radians([usual if each.turnout is None else each.turnout for each in positions])
    legs = leg_keys(dancer, positions, turnout, warnings)
    FootworkLowering(dance, dancer, legs, turnout, phrasing, warnings.reporter).lower()
    for foot, name, keys in zip(FOOT, LEGS, legs, strict=True):
        dance.contacts += _contacts(foot, name, keys.touches, phrasing)


def _trunk_goals(name: str, phrasing: Phrasing) -> Iterator[Goal]:
    """Yields an Orientation for each frame in which the pelvis, the torso or the head changes."""
    previous: tuple[float, ...] = (0.0, 0.0, 0.0)
    for key, frame in enumerate(phrasing.frames):
        degrees = frame.position.trunk[name]
        if degrees != previous:
            turn, tilt, bend = map(math.radians, degrees)
            yield Orientation(_TRUNK_PARTS[name], phrasing.span(name, key), turn, tilt, bend)
        previous = degrees


def _arm_goals(
    arm: Limb, name: str, keys: ArmKeys, phrasing: Phrasing, style: Style
) -> Iterator[Goal]:
    """Yields the goals for each frame in which an arm changes, or has a movement line.

    An arm has no goals until it is first written, and so hangs and swings as the style has it.
    """
    whole = Part("arm", arm.side)
    forearm = Part("forearm", arm.side)
    hand = Part("hand", arm.side)
    straightened = keys.angles._replace(bend=np.zeros_like(keys.angles.bend))
    upper_frames, _ = arm.frames(straightened)

    is_written = np.array([frame.position.limbs[name].line > 0 for frame in phrasing.frames])
    is_new = np.append(True, changes(*keys.angles, keys.twist, keys.curl, is_written))
    has_via = [name in frame.vias for frame in phrasing.frames]
    for key in np.flatnonzero((is_written & is_new) | has_via).tolist():
        span = phrasing.span(name, key)
        direction = vector_of(keys.angles.direction[key])
        front = vector_of(upper_frames[key, :, 2])
        via = phrasing.via(name, key)
        if via is None and key > 0 and style.rounds_signed_arms:
            via = through_first(arm, *keys.angles.direction[key - 1 : key + 1])
        yield Direction(whole, span, direction, BODY_AXES, front=front, via=via)
        yield Contraction(whole, span, float(keys.angles.bend[key]))
        yield Revolution(forearm, span, arm.side * float(keys.twist[key]), is_from_neutral=True)
        yield Orientation(hand, span, tilt=arm.side * float(keys.curl[key]))


def _contacts(part: Part, name: str, touches: Touches, phrasing: Phrasing) -> Iterator[Contact]:
    """Yields a Contact for each run of frames in which a hand or a foot touches one place."""
    count = len(phrasing.frames)
    run_starts = np.flatnonzero(np.append(True, changes(*touches))).tolist()
    for first, after in pairwise([*run_starts, count]):
        segment = int(touches.segments[first])
        if segment == NO_TOUCH:
            continue
        approach = phrasing.span(name, first)
        release = phrasing.span(name, after) if after < count else Span(math.inf, math.inf)
        held = Span(approach.end, release.start, approach.line)
        site = Site(segment, vector_of(touches.points[first]), vector_of(touches.normals[first]))
        yield Contact(part, held, TOUCH, BODY, site=site, within=Span(approach.start, release.end))


def _barre_holds(phrasing: Phrasing) -> Iterator[BarreHold]:
    """Yields a hold from each frame that takes the barre to the next that lets it go."""
    frames = phrasing.frames
    beats = [LONG_AGO, *phrasing.beats[1:], math.inf]
    keys = [key for key, frame in enumerate(frames) if frame.barre_way is not None]
    for is_held, run in groupby(keys, key=lambda key: frames[key].is_at_barre):
        first, *later = run
        # An excerpt may open after the barre was let go, and it is still to be seen there.
        if is_held or first == keys[0]:
            end = beats[max(later, default=first) + 1] if is_held else beats[first]
            way = (frames[first].barre_way or 0) * math.pi / 4
            yield BarreHold(Span(beats[first], end, frames[first].line), way)


def _locations(phrasing: Phrasing) -> Iterator[Location]:
    for frame, beat in zip(phrasing.frames, phrasing.beats, strict=True):
        if frame.location:
            across, forward, line = frame.location
            yield Location(Span(beat, beat, line), METRE * complex(forward, across))
