"""Timed supports for the footstep engine, in lengths of the leg."""

import numpy as np

from nudes_addon.choreography.model import Choreography
from nudes_addon.choreography.parts import FOOT
from nudes_addon.choreography.spans import LONG_AGO, Span
from nudes_addon.choreography.styles import Style
from nudes_addon.choreography.supports import Footprint, Turn
from nudes_addon.choreography.tempo import SECONDS
from nudes_addon.engine.dance import dance
from nudes_addon.engine.locomotion.body_path import BodyTargets, carry_body
from nudes_addon.engine.locomotion.supports import (
    Support,
    Swivel,
    snap_to_samples,
    support_tracks_of,
    with_samples_at,
)
from nudes_addon.geometry.rotations import Y, Z, about
from nudes_addon.motion.poses.segments import Poses
from nudes_addon.motion.poses.two_bone_ik import Angles

END = np.inf


def foot(side, start, end, x, z, **more):
    return Support(f"{side}foot", start, end, (x, 0, z), **more)


def both(start, end, z, **more):
    return [foot("l", start, end, -0.1, z, **more), foot("r", start, end, 0.1, z, **more)]


PHRASES = {
    "step": [
        foot("l", 0, END, -0.1, 0),
        foot("r", 0, 0.8, 0.1, 0),
        foot("r", 1.4, END, 0.1, 0.6),
    ],
    "onto one foot": [
        foot("l", 0, 1.7, -0.1, 0),
        foot("r", 0, 0.8, 0.1, 0),
        foot("r", 1.4, END, 0.1, 0.5),
    ],
    "side and back": [
        *(foot("l", 0, 1.4, -0.1, 0), foot("l", 1.9, END, 0.3, -0.5)),
        *(foot("r", 0, 0.6, 0.1, 0), foot("r", 1.1, 2.2, 0.55, 0), foot("r", 2.7, END, 0.5, -0.5)),
    ],
    "crossing": [
        *(foot("l", 0, 0.7, -0.1, 0), foot("l", 1.5, END, 0.3, 0.36)),
        *(foot("r", 0, 1.8, 0.1, 0), foot("r", 2.5, END, 0.55, 0.3)),
    ],
    "levels": [
        *both(0, 0.3, 0),
        *both(0.3, 1.3, 0, bend=2.0),
        *both(1.3, 2.5, 0, rise=1),
        *both(2.5, END, 0, rise=1),
    ],
    "pivot": [
        *(foot("l", 0, 0.6, -0.1, 0), foot("l", 2.0, END, 0.3, -0.06, yaw=np.pi)),
        foot("r", 0, END, 0.1, 0),
    ],
    "jump": [*both(0, 1.0, 0), *both(1.45, END, 0.7)],
    "hops": [
        *(foot("l", 0, 0.5, -0.1, 0), foot("l", 2.4, END, -0.1, 0.8)),
        *(
            foot("r", 0, 1.2, 0.1, 0),
            foot("r", 1.5, 1.85, 0.1, 0.4),
            foot("r", 2.15, END, 0.1, 0.8),
        ),
    ],
}


TIMES = np.linspace(0, 4, 385)


def scaled(dancer, name):
    return [
        each._replace(place=each.place and tuple(np.multiply(each.place, dancer.leg_length)))
        for each in PHRASES[name]
    ]


def performed(dancer, name):
    """By the footstep engine alone. It is a Motion whose frames are seconds."""
    times = with_samples_at(TIMES, np.array([each[1:3] for each in PHRASES[name]]))
    share = np.sin(np.interp(times, (0.9, 1.8), (0, np.pi / 2))) ** 2
    facing, nothing = np.pi * share * (name == "pivot"), 0 * times
    swivels = [Swivel(nothing, nothing), Swivel(facing, nothing)]
    tracks = support_tracks_of(dancer, snap_to_samples(scaled(dancer, name), times), times, swivels)
    return carry_body(dancer, tracks, standing_targets(dancer, facing)).motion(times)


def danced(dancer, name):
    """The same by the whole engine, for a phrase on the feet."""
    footprints = [
        Footprint(FOOT[each.part == "rfoot"], Span(each.start or LONG_AGO, each.end), each.place, 0)
        for each in scaled(dancer, name)
    ]
    turns = [Turn(Span(0.9, 1.8), np.pi)] * (name == "pivot")
    choreography = Choreography(SECONDS, Style(turnout=0), footprints=footprints, turns=turns)
    return dance([dancer], [choreography], TIMES, (), [None])[0].pieces[0].posture.motion(TIMES)


def standing_targets(dancer, facing):
    """Upright, with the arms hanging."""
    poses, nothing = Poses(dancer.segments), 0 * facing
    for part in dancer.trunk:
        poses.place(part, about(Y, facing))
    for arm in dancer.arms:
        line = np.tile(about(Z, arm.side * dancer.hanging_spread(arm)) @ -Y, (len(facing), 1))
        dancer.place_arm(poses, arm, Angles(line, nothing + 1, nothing + 0.2), nothing, nothing)
    return BodyTargets(facing, poses)
